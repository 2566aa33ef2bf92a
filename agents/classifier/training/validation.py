"""How well the classifier reads examples that it was not trained on."""

from collections import Counter

from agents.categories import action_for
from agents.classifier.scores import Scores
from agents.classifier.training.corpus import Sample
from agents.classifier.verdict import is_urgent, judge


def figures(samples: list[Sample], held_out: list[Scores]) -> dict[str, float]:
    count = Counter[str]()
    for sample, scores in zip(samples, held_out, strict=True):
        wanted, given = sample.requests or {sample.sender}, judge(scores).categories
        should, does = action_for(wanted), action_for(given)
        is_so, flagged = sample.urgent, is_urgent(scores, given)
        count.update(
            action=int(should == does),
            hits=len(wanted.intersection(given)),
            labels=len(wanted) + len(given),
            lost=int(should == "respond" and does == "ignore"),
            urgent=int(is_so),
            caught=int(is_so and flagged),
            false_alarms=int(flagged and not is_so),
        )
    return {
        "examples": len(samples),
        "action": round(count["action"] / len(samples), 3),
        "category_f1": round(2 * count["hits"] / count["labels"], 3),
        "urgent": round(count["caught"] / max(count["urgent"], 1), 3),
        "false_alarms": count["false_alarms"],
        "lost_customers": count["lost"],
    }
