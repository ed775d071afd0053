"""What a column can be for, and the names that labs give such columns."""

import functools
import re
import unicodedata
from typing import NamedTuple

from eps_core.base.problems import InputError, suggest


class Role(NamedTuple):
    key: str
    name: str
    help: str
    headers: str  # usual column names, the surest first, without spaces or accents


# fmt: off
ROLES = {role.key: role for role in (
    Role("participant", "Participant", "Who took the trial. Without it, each file is one person.",
         "participant participants subject subjects subj sub participante sujeito sujeto deltaker "
         "deltager teilnehmer proband sujet pid sid ppt pp part vp vpn person child student "
         "prolificpid worker user respondent who id name p s"),
    Role("group", "Group", "The participant's group or condition.",
         "group grupo gruppe groupe grp cohort arm condition cond"),
    Role("phase", "Phase", "The part of the procedure. Its name may say training or test.",
         "phase fase stage etapa step section task procedure blockcode"),
    Role("phase_name", "Phase name", "A name for a phase that has a number.", "phasename"),
    Role("stage", "Training or test", "Says whether the trial is training or a test.",
         "phasetype trainingtest traintest trainingortest trainortest trainingtesting testtraining "
         "blocktype sessiontype mode"),
    Role("feedback", "Feedback", "Whether the person was told how they did: 1 or 0, yes or no.",
         "feedback feedbackgiven feedbackshown feedbackon fb consequence consequences consequencia "
         "programmedconsequences reinforcement reinforced reinforcer reforco tilbakemelding"),
    Role("cycle", "Cycle", "Counts the returns to a phase.", "cycle"),
    Role("block", "Block", "The block's number or name.", "block bloco bloque blokk bloc"),
    Role("trial", "Trial number", "Where it starts again, a new block begins.",
         "blocktrial trialinblock trial totaltrial trialindex tentativa ensayo essai"),
    Role("attempt", "Attempt", "Marks correction trials. Only first tries are scored.",
         "attempt try correction correctiontrial iscorrection retry repeat repetition"),
    Role("sample", "Sample", "The sample stimulus.",
         "sample samplesound modelo muestra amostra utvalg echantillon conditional cue stimulus "
         "stim prompt"),
    Role("comparisons", "Comparisons", "The comparisons shown: one list, or a column for each.",
         "comparisons comps comparacoes comparaciones options choices alternatives targets "
         "comparisonsshown shown array comparison comp comparacao comparacion"),
    Role("answer", "Right answer", "Without it, the comparison of the sample's class is right.",
         "answer correctcomparison correctcomp correctanswer correctans corrans correctresponse "
         "correctresp corrresp correctchoice correctoption rightanswer splus positivecomparison "
         "positive requiredresponse expected expectedresponse correcttarget correctposition "
         "correctpos correctlocation correctside answerkey cresp target match fasit"),
    Role("choice", "Choice", "The comparison chosen, or its key or position.",
         "choice selected selectedcomp selctedcomp selectedcomparison chosen chosencomparison "
         "chosencomp comparisonchosen comparisonselected selection chose picked pick clicked "
         "touched response resp participantresponse subjectresponse participantanswer givenanswer "
         "escolha resposta respuesta eleccion valg svar valgt wahl antwort reponse choix pressed "
         "keypressed keypress keyresp key button responseposition selectedposition "
         "chosenposition"),
    Role("correct", "Correct", "In a log, right or wrong. In a summary, the number correct.",
         "correct accuracy acc iscorrect corr ncorrect numbercorrect correctresponses "
         "correcttrials corrects acerto acertos acierto aciertos correto correcto riktig korrekt "
         "richtig hits hit correctincorrect rightwrong score outcome result success"),
    Role("relation", "Relation", "In a summary: AB, CA, or a pair such as A1B1.",
         "relation relations relacao relacion relasjon rel pair testedrelation"),
    Role("type", "Type", "In a summary: baseline, symmetry, transitivity or equivalence.",
         "type relationtype trialtype testtype probetype tipo test probe"),
    Role("nodes", "Nodes", "In a summary: the nodal distance.",
         "nodes nodaldistance node distance"),
    Role("trials", "Trials", "In a summary: how many trials the score is out of.",
         "trials ntrials totaltrials numberoftrials total outof of tentativas ensayos n count"),
    Role("share", "Share correct", "In a summary: from 0 to 1.",
         "share sharecorrect proportion proportioncorrect prop propcorrect pcorrect ratio "
         "correctratio correctmatchratio fraction fractioncorrect meancorrect meanaccuracy mean"),
    Role("percent", "Percent correct", "In a summary: from 0 to 100.",
         "percent percentcorrect percentage percentagecorrect correctpercent accuracypercent "
         "percentaccuracy scorepercent pct pctcorrect perccorrect porcentagem porcentaje prosent"),
    Role("scores", "Scores", "In a summary: a column for each relation, type or person.", ""),
)}
# fmt: on

_RANKS = {
    header: (role.key, rank)
    for role in ROLES.values()
    for rank, header in enumerate(role.headers.split())
}
_FILLER = re.compile(
    r"id|code|name|no|nr|num|number|n|label|stim|stimulus|stimuli|image|img|file|filename|pic|"
    r"picture|word|text|the|of|key|value|shown|presented|list|private|public"
)
_SERIES = re.compile(
    r"(comparisons?|comps?|co|cmp|c|position|pos|location|loc|option|opt|choice|target|stim|"
    r"stimulus|image|img|pic|alternative|alt|foils?|distractors?|sminus|incorrect(comparison)?|"
    r"comparacao|comparacion|button)?"
    r"(\d{1,2}|(top|bottom|upper|lower)?(left|right|middle|mid|center|centre)|top|bottom|[lmr])?"
    r"(comparison|comp|option|choice|target|stim|stimulus|image|img|pic)?"
)
_ERRORS = re.compile(r"errors?|err|incorrects?|wrong|mistakes?|erros?|errores|fehler|feil")
_ABOUT_ERRORS = re.compile(r"is|n|no|num|number|of|total|count|responses?|trials?")
_ACROSS = ("left", "mid", "cent", "right")


def words_of(text: str) -> list[str]:
    """Lower-case words without accents: "Selcted_Comp" and "selctedComp" are the same."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID)", " ", text[:200]).replace("%", " percent ")
    text = re.sub(r"\+$", "plus", re.sub(r"[-−]$", "minus", text))
    plain = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in plain if not unicodedata.combining(c)))


def squeezed(text: str) -> str:
    return "".join(words_of(text))


@functools.lru_cache(maxsize=4096)
def role_by_name(header: str) -> tuple[str, int] | None:
    """The role that a column's name suggests, and how far down that role's names it comes."""
    words = words_of(header)
    if found := _RANKS.get("".join(words)):
        return found
    if re.search(r"[._ ](keys|clicked[_ ]name)$", header, re.IGNORECASE):  # PsychoPy's components
        return "choice", 50
    if words[-1:] == ["corr"]:
        return "correct", 50
    if logged := re.search(r"\.(resp|cresp|acc)$", header, re.IGNORECASE):  # E-Prime's objects
        return _RANKS[logged[1].lower()][0], 50
    bare = words_of(re.sub(r"\(.*\)|\[.*\]", "", header))
    for rest in (bare, [word for word in bare if not _FILLER.fullmatch(word)]):
        if found := _RANKS.get("".join(rest)):
            return found
    joined = re.fullmatch(r"(.{4,}?)(id|no|nr|num|number|name|code|stim|stimulus)", "".join(bare))
    return _RANKS.get(joined[1]) if joined else None


def is_position(header: str) -> bool:
    """Whether it is named like one of a row of comparisons: "Position 3", "target_left"."""
    name = squeezed(header)
    match = _SERIES.fullmatch(name)
    foil = name.startswith(("foil", "distractor", "sminus", "incorrect"))
    return bool(match and (foil or (match[3] and not name.isdigit())))


def in_screen_order(headers: list[str]) -> list[str]:
    """Comparison columns from left to right, or by their numbers. Rows stay as the log has them."""

    def place(header: str) -> tuple[int, int]:
        name = squeezed(header)
        side = next((place for place, word in enumerate(_ACROSS) if word in name), 0)
        number = re.search(r"[0-9]{1,4}", name)
        return side, int(number[0]) if number else 0

    in_rows = any(re.search("top|bottom|upper|lower", squeezed(header)) for header in headers)
    return headers if in_rows else sorted(headers, key=place)


def counts_errors(header: str) -> bool:
    """Whether it is named like "Errors" or "Number incorrect"."""
    words = [word for word in words_of(header) if not _ABOUT_ERRORS.fullmatch(word)]
    return len(words) == 1 and bool(_ERRORS.fullmatch(words[0]))


def flagged_stage(header: str) -> str | None:
    """The stage that a yes stands for in a column such as "is_test"."""
    match = re.fullmatch(r"(?:is)?(?:(test|probe)|train)(?:ing)?(?:trial)?", squeezed(header))
    return match and ("test" if match[1] else "train")


def is_known(header: str) -> bool:
    return len(header) > 1 and role_by_name(header) is not None


def find_role(word: str) -> str:
    """A role's key, from that key or from a usual column name such as "selected"."""
    name = squeezed(word)
    for key in ROLES:
        if name == squeezed(key):
            return key
    if name in _RANKS:
        return _RANKS[name][0]
    raise InputError(f'"{word}" is not a role of a column. {suggest(word, ROLES)}')
