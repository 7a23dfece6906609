"""A finding whose strength is given as a likelihood ratio."""

from causal_advisor.reading.builtin.diagnosis.causes import Cause, priors_among, topic_of
from causal_advisor.reading.builtin.diagnosis.model import Diagnosis, Sign
from causal_advisor.reading.builtin.diagnosis.questions import check_known
from causal_advisor.reading.builtin.diagnosis.statements import RESULT, statements_in
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import Message
from causal_advisor.reading.builtin.grammar.phrases import sign, stems
from causal_advisor.reading.builtin.grammar.sentences import clauses_of
from causal_advisor.reading.builtin.grammar.tokens import having
from causal_tools.network.spec import REST
from causal_tools.spec.inputs import PROBABILITY


def read_ratio(message: Message, ledger: Ledger) -> Diagnosis:
    """One base rate and one ratio. Any two chances in that ratio give the same answer, so two are made from it."""
    clauses = [clause.tokens for sentence in message.statements for clause in clauses_of(sentence.tokens)]
    ratios = [token for words in clauses if having(words, "ratio") for token in having(words, "number")]
    others = [sentence for sentence in message.statements if not having(sentence.tokens, "ratio")]
    priors = priors_among([found for sentence in others for found in statements_in(sentence, ledger)[0]])
    results = {token.is_a("positive") for token in having(ledger.tokens, *RESULT)}
    if len(ratios) != 1 or len(priors) != 1 or len(results) > 1 or results == {ratios[0].value < 1}:
        raise Unclear("What is the chance before the test, and the likelihood ratio of the result that was seen?")
    cause = Cause(topic_of(priors[0]), frozenset())
    check_known(message.asked, stems(cause.topic), ledger, "ill")
    is_asked = cause.side(message.asked) > 0 or not (
        stems(message.asked) & stems(cause.topic) or having(message.asked, "ill")
    )
    if (
        not is_asked
        or sign(priors[0].claim) < 0
        or having(cause.topic, "well")
        or having(message.asked, "prior", "first")
    ):
        raise Unclear("Do you want the chance that the condition is present, given the result?")
    ratio = ledger.cite(ratios[0], "likelihood ratio", None)
    prior = {"present": ledger.cite(priors[0].chance, "base rate", PROBABILITY), "absent": REST}
    chances = {
        state: {"seen": f"{top} / (1 + {ratio})", "other": REST} for state, top in (("present", ratio), ("absent", "1"))
    }
    label = ledger.words(cause.topic) or "the condition"
    return Diagnosis(label, prior, (Sign("the finding", chances, "seen"),), "present")
