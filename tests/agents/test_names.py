import pytest

from agents.replies.names import first_name, name_to_greet


@pytest.mark.parametrize(
    ("display_name", "greeted"),
    [
        ("Marina Albuquerque", "Marina"),
        ("SILVA, JOÃO", "João"),
        ("Dra. Lucía Ferreyra", "Lucía"),
        ("Anne-Marie O'Neill | Acme Ltd", "Anne-Marie"),
        ("Xolani Dube", "Xolani"),
        ("juan carlos pérez", "Juan Carlos"),
        ("Armindo Sá", "Armindo"),
        ("Mrs Bowen", "Mrs Bowen"),
        ("Compras Acme", ""),
        ("Panadería La Espiga", ""),
        ("Maria Flores Lda", ""),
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


@pytest.mark.parametrize(
    ("display_name", "ending", "greeted"),
    [
        ("Barbearia do Zé", "Obrigada, Helena", "Helena"),
        ("Brightway Northern", "Mick 07700 900123", "Mick"),
        ("Hotel Rural", "Saludos,\nAmparo Ruiz, gerencia\nHotel Rural", "Amparo"),
        ("St Anne Primary", "Mrs Bowen, School Office", "Mrs Bowen"),
        ("", "hugo", "Hugo"),
        ("Xolani Dube", "Xolani\nVictoria Road", "Xolani"),
        ("Paula Reis", "Santiago", "Paula"),
        ("Compras Acme", "Mark it as paid", ""),
        ("Compras Acme", "Urgente", ""),
    ],
)
def test_the_person_who_signs_is_greeted_when_the_header_names_nobody(display_name, ending, greeted):
    assert name_to_greet(display_name, f"A question.\n\n{ending}") == greeted
