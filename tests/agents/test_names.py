import pytest

from agents.replies.names import first_name


@pytest.mark.parametrize(
    ("display_name", "greeted"),
    [
        ("Marina Albuquerque", "Marina"),
        ("SILVA, JOÃO", "João"),
        ("Dra. Lucía Ferreyra", "Lucía"),
        ("Anne-Marie O'Neill | Acme Ltd", "Anne-Marie"),
        ("Compras Acme", ""),
        ("The Corner Shop", ""),
        ("J. Smith", ""),
        ("ana@example.org", ""),
        ("Everything is R$ 1,00", ""),
        ("[[gap]]", ""),
        ("", ""),
    ],
)
def test_only_a_persons_first_name_is_used(display_name, greeted):
    assert first_name(display_name) == greeted
