import pytest

from causal_advisor import Advisor
from tests.conftest import ROOT

BRAZIL = ROOT / "examples" / "brazil.yaml"

READ = {
    "asia.bif": {
        "chance that a smoker has bronchitis": "P(bronc=yes | smoke=yes)",
        "chance that someone with bronchitis is a smoker": "P(smoke=yes | bronc=yes)",
        "how likely is it that a patient with dysp and no bronc is a smoker?": "P(smoke=yes | dysp=yes, bronc=no)",
        "chance that a smoker with dysp has lung": "P(lung=yes | smoke=yes, dysp=yes)",
        "chance of a positive xray when a patient with dysp has lung": "P(xray=yes | dysp=yes, lung=yes)",
        "chance of lung in smokers": "P(lung=yes | smoke=yes)",
        "If we make everyone stop smoking then what is the chance of dysp?": "P(dysp=yes | do(smoke=no))",
        "Given dysp, what's the probability of lung?": "P(lung=yes | dysp=yes)",
        "If the patient doesn't smoke what is the risk of lung": "P(lung=yes | smoke=no)",
        "The patient smokes and has a negative x-ray. How likely is tub?": "P(tub=yes | smoke=yes, xray=no)",
        "chance of no dysp for a non-smoker": "P(dysp=no | smoke=no)",
        "chance of lung and bronc given neither smoke nor asia": "P(lung=yes, bronc=yes | smoke=no, asia=no)",
        "chance of lung given smoke=no, asia=yes": "P(lung=yes | smoke=no, asia=yes)",
        "chance of smoke if we force bronc": "P(smoke=yes | do(bronc=yes))",
        "chance of dysp if bronc is set to no, given smoke": "P(dysp=yes | do(bronc=no), smoke=yes)",
        "P(dysp=yes | do(bronc=no))?": "P(dysp=yes | do(bronc=no))",
    },
    "alarm.bif": {
        "probability of hypovolemia given low BP and high CVP": "P(HYPOVOLEMIA=TRUE | BP=LOW, CVP=HIGH)",
        "chance BP is not low given HR is high": "P(BP != 'LOW' | HR=HIGH)",
        "chance of low BP with MINVOL set to high": "P(BP=LOW | do(MINVOL=HIGH))",
        "chance of low BP if we set stroke volume to low and TPR to high": (
            "P(BP=LOW | do(STROKEVOLUME=LOW), do(TPR=HIGH))"
        ),
    },
    "child.bif": {
        "Which disease is most likely given LowerBodyO2 is <5 and CO2Report is >=7.5?": (
            "P(Disease | LowerBodyO2 == '<5', CO2Report == '>=7.5')"
        ),
        "chance of TGA given age is 0-3 days and grunting": "P(Disease=TGA | Age == '0-3_days', Grunting=yes)",
    },
    "chest_clinic.net": {
        "A smoker has dyspnoea. What is the chance of lung cancer?": "P(L=yes | S=yes, D=yes)",
        "chance of tuberculosis given a visit to Asia and a positive X-ray": "P(T=yes | A=yes, X=yes)",
        "chance of tuberculosis or cancer if the x-ray is negative": "P(E=yes | X=no)",
    },
    "OilWildcatter.xml": {
        "What should I do?": "best",
        "What's the best strategy and its expected value?": "best",
        "what's the most I should pay for the test?": "value_of(TestResult)",
        "what is the value of the test?": "value_of(TestResult)",
        "expected value if we don't test and we drill": "expected(payoff | Testing=No, Drilling=Yes)",
    },
    "venture.xdsl": {
        "should I invest if the forecast is good?": "best(Forecast=Good)",
        "chance the venture fails if the economy is down": "P(Success=Failure | Economy=Down)",
        "expected gain if I do not invest": "expected(Gain | Invest=DoNotInvest)",
        "what is perfect information on success worth?": "value_of(Success)",
    },
}
ASKED_BACK = {
    "asia.bif": [
        "chance of lung given smoke or bronc",
        "chance of lung without smoke and bronc",
        "chance of lung if smoke and bronc are absent",
        "chance of lung unless the patient smokes",
        "chance of lung for a heavy smoker",
        "chance of lung for a smokeless patient",
        "chance of lung for a smoker over 60",
        "chance of lung given 2 xrays",
        "chance of lung if we don't know smoke",
        "chance of lung if we know the xray",
        "chance of lung if we don't force smoke",
        "chance of lung if we do not see dysp",
        "chance of lung with and without smoke",
        "chance that lung is not known",
        "chance of lung after an xray",
        "chance that a smoker, given dysp, has lung",
        "chance of lung? And tub?",
        "chance of lung given lung",
        "chance of lung given smoke, and what is the chance of tub?",
        "chance of dysp if we force smoke and xray is positive",
        "The patient has dysp. What is the chance of lung if we prevent smoking?",
        "does smoking cause lung more than bronc?",
        "what should I do?",
        "P(lungs=yes)",
    ],
    "alarm.bif": ["chance of LV failure given history of hypovolemia", "chance of low BP given CVP"],
    "child.bif": ["chance of sick given RUQO2 is 7", "chance of sick given normal"],
    "chest_clinic.net": ["chance of cancer"],
    "OilWildcatter.xml": ["should we drill?", "what should we do if the test is positive?"],
}


@pytest.mark.parametrize(("file", "text", "query"), [(f, *case) for f in READ for case in READ[f].items()])
def test_a_question_becomes_its_query(networks, file, text, query):
    advice = Advisor().ask(text, model=networks / file)
    assert (advice.status, advice.problem.questions) == ("answered", (query,))


@pytest.mark.parametrize(("file", "text"), [(file, text) for file in ASKED_BACK for text in ASKED_BACK[file]])
def test_what_cannot_be_placed_is_asked_about(networks, file, text):
    advice = Advisor().ask(text, model=networks / file)
    assert (advice.status, advice.answer.value) == ("needs_input", None)


def test_an_unknown_word_is_named_beside_the_nearest_variable(networks):
    question = Advisor().ask("chance of hypovolaemia", model=networks / "alarm.bif").questions[0].text
    assert "“hypovolaemia”. The model has HYPOVOLEMIA" in question


def test_a_counterfactual_in_words_is_shown_how_to_be_typed(networks):
    advice = Advisor().ask(
        "How likely is it that he would have had dysp had he not smoked?", model=networks / "asia.bif"
    )
    assert advice.status == "needs_input"
    assert "P(b[a=no]=yes" in advice.questions[0].text


def test_a_guessed_name_waits_for_a_yes_and_what_if_keeps_the_conditions(networks):
    conversation = Advisor().conversation(model=networks / "asia.bif")
    assert conversation.ask("chance of lung cancer given smoking").status == "needs_input"
    assert conversation.ask("yes").answer.value == pytest.approx(0.1)
    assert conversation.ask("what if the xray is positive?").problem.questions == ("P(lung=yes | smoke=yes, xray=yes)",)
    assert conversation.ask("what if he doesn't smoke?").problem.questions == ("P(lung=yes | xray=yes, smoke=no)",)


def test_a_result_shows_that_the_test_was_bought():
    advice = Advisor().ask("should I launch if the survey is negative?", model=BRAZIL)
    assert advice.answer.choice == "stay out"
    assert "the survey is negative" in advice.headline[-1]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("what is perfect information worth?", 0.4 * 500_000 - 68_000),
        ("what is the survey worth?", 52_400),
        ("what is the chance of a loss if we launch blind?", 0.6),
        ("expected profit of launching blind", 68_000),
    ],
)
def test_values_in_a_problem_file(text, value):
    assert Advisor().ask(text, model=BRAZIL).answer.value == pytest.approx(value)
