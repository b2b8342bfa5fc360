"""Why a town's entry is refused, in plain words."""

from hlaska_core.refusals import Refusal

# reason: (rule, Czech, English)
_REASONS = {
    "unreadable": ("", "Tomuhle záznamu štáb nerozumí", "HQ cannot read this record"),
    "town_full": ("T1", "Město je plné: {used} z {limit}", "The town is full: {used} of {limit}"),
    "village_only": ("T2", "Lazaret patří do vesnice", "An infirmary belongs in a village"),
    "needs_small_forge": (
        "T5",
        "Velká výheň potřebuje nejdřív malou",
        "A great forge needs a small forge first",
    ),
    "needs_small_spring": (
        "T5",
        "Velké zřídlo potřebuje nejdřív malé",
        "A great spring needs a small spring first",
    ),
    "one_per_town": ("T5", "Taková budova už ve městě stojí", "The town already has one"),
    "handed_out": ("P1", "V tomto období už je vydáno", "Already handed out this period"),
    "not_owed": ("P1", "Tolik se teď nevydává", "That much is not due"),
    "never_resold": (
        "M3",
        "Vykoupené cizí zboží se dál neprodává",
        "Another nation's goods are never resold",
    ),
    "not_for_sale": ("M4", "Ceník to neprodává", "The price list does not sell that"),
    "no_shrine": ("H1", "Město ještě nemá svatyni", "The town has no shrine yet"),
    "consecrated": ("H1", "Svatyně už je vysvěcená", "The shrine is already consecrated"),
    "not_consecrated": ("H1", "Svatyně ještě není vysvěcená", "The shrine is not consecrated yet"),
    "no_xp": ("K2", "Králi zbývá jen {left} zk", "The king has only {left} XP left"),
    "captive": ("K3", "Král už je v zajetí", "The king is already a captive"),
    "own_king": ("K3", "Vlastního krále zajmout nejde", "A nation cannot capture its own king"),
    "free": ("K3", "Král není v zajetí", "The king is not a captive"),
    "no_forge": ("A", "Artefakt potřebuje velkou výheň", "An artefact needs a great forge"),
    "forged": ("A", "Tenhle artefakt už někdo ukoval", "That artefact is already forged"),
    "has_egg": ("G1", "Národ už vejce má", "The nation already has an egg"),
    "no_egg": ("G1", "Národ zatím nemá dračí vejce", "The nation has no dragon egg yet"),
    "has_nest": ("G2", "Líheň už stojí", "The hatchery is already built"),
    "no_nest": ("G2", "Vejce ještě není v líhni", "The egg is not in a hatchery yet"),
    "not_ready": ("G2", "Vejce se ještě nevylíhlo", "The egg has not hatched yet"),
    "opened": ("G2", "Drak už je na světě", "The egg is already open"),
    "no_dragon": ("G3", "Vejce ještě není otevřené", "The egg is not open yet"),
    "fed": ("G3", "Drak je sytý, dopředu se nekrmí", "The dragon is fed; no meals in advance"),
    "too_much": ("G3", "Drak teď sní nejvýš {hunger}", "The dragon takes at most {hunger} now"),
    "little_blood": (
        "Q1",
        "Na čtení je málo dračí krve: {blood} z {needed}",
        "Too little dragon blood for a reading: {blood} of {needed}",
    ),
    "all_read": ("Q1", "Z krve už není co vyčíst", "The blood has no more to tell"),
    "lair_unknown": ("Q1", "Národ ještě nezná cestu k doupěti", "The lair is not found yet"),
    "lair_beaten": ("Q1", "Národ už draka porazil", "The nation has already beaten the dragon"),
    "no_such_site": ("Q2", "Taková hobití lokace není", "There is no such hobbit site"),
    "task_done": ("Q2", "Úkol už splnila jiná družina", "A group has already done that task"),
}


def refuse(reason: str, until: int = 0, **figures: int) -> Refusal:
    rule, czech, english = _REASONS[reason]
    return Refusal(reason, until, (rule, czech.format(**figures), english.format(**figures)))
