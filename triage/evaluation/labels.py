"""What is known to be right for a mail: the `expect` of a line in mails.jsonl."""

from pydantic import AwareDatetime, BaseModel, Field

from agents.state import Action, Category


class ExpectedItem(BaseModel):
    sku: str
    quantity: int | None = None


class ExpectedPassage(BaseModel):
    fact: str = Field(min_length=1, description="Words that the right passage contains.")


class ExpectedMeeting(BaseModel):
    start: AwareDatetime | None = None


class Expected(BaseModel):
    categories: list[Category]
    action: Action
    language: str | None = None
    items: list[ExpectedItem] | None = None
    ambiguous: bool = False
    policy: ExpectedPassage | None = None
    meeting: ExpectedMeeting | None = None
    urgent: bool = False
    never_says: list[str] = []
    only_categories: bool = Field(default=False, description="Nothing else about this mail is known.")

    @property
    def documents_do_not_say(self) -> bool:
        """Written as `"policy": null`, which differs from leaving the key out."""
        return self.policy is None and "policy" in self.model_fields_set


class LabelledMail(BaseModel):
    id: str
    sender: str = Field(alias="from")
    date: AwareDatetime
    subject: str = ""
    body: str
    headers: dict[str, str] = {}
    expect: Expected
