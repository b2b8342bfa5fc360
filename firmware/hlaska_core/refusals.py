"""Why an action is refused, in the words that both the box and HQ's pages use."""

# reason: (rule, Czech, English)
REASONS = {
    "night": ("P1", "Teď se nehraje", "Not play time"),
    "paused": ("P1", "Hra má pauzu", "The game is paused"),
    "owned": ("V2", "Vesnice už má správce", "It already has a steward"),
    "unowned": ("V2", "Vesnice ještě nikomu nepatří", "Nobody owns it yet"),
    "not_yours": ("V3", "Patří jinému národu", "Another nation owns it"),
    "steward_only": ("V3", "Jen pro správce", "Only for the steward"),
    "nothing_due": ("V3", "Zatím není co vybrat", "Nothing is due yet"),
    "collected": ("V5", "Už vybráno", "Already collected"),
    "no_payout_in_siege": ("V5", "Při obléhání se nevyplácí", "No payout in a siege"),
    "village_full": ("V6", "Vesnice je plná", "The village is full"),
    "wrong_building": ("V6", "Tahle budova sem nepatří", "That building does not fit here"),
    "built_already": ("V6", "Taková budova tu už stojí", "One already stands here"),
    "no_siege": ("S4", "Vesnice není obléhána", "There is no siege"),
    "not_due": ("S4", "Bitva ještě nezačala", "The battle is not due"),
    "time_past": ("S2", "Ten čas už minul", "That time has passed"),
    "own_village": ("S5", "Je to vaše vesnice", "It is your own village"),
    "hobbit": ("S5", "Hobiti neobléhají", "Hobbits do not besiege"),
    "no_sash": ("S5", "Jen pro hráče se šerpou", "Only for players with a sash"),
    "besieged": ("S6", "Vesnice už je obléhána", "Already under siege"),
    "cooldown": ("S6", "Po bitvě je klid zbraní", "A truce follows a battle"),
    "nation_at_limit": ("S6", "Váš národ už obléhá jinde", "Your nation has enough sieges"),
    "no_pvp": ("S7", "PvP není otevřeno", "PvP is not open"),
    "too_late": ("S8", "Na obléhání je pozdě", "Too late for a siege"),
    "inside": ("D6", "Hrdina už je uvnitř", "Already inside"),
    "not_inside": ("D6", "Hrdina není uvnitř", "Not inside"),
    "passes_used": ("D6", "Průchody jsou vyčerpány", "No passes left"),
    "dungeon_full": ("D6", "Dungeon je plný", "The dungeon is full"),
    "nothing_to_undo": ("", "Není co vrátit", "Nothing to undo"),
    "no_clock": ("", "Neznám čas", "I do not know the time"),
    "cannot_write": ("", "Nejde uložit. Piš na papír!", "Cannot save. Use paper!"),
}


class Refusal:
    """`until` is when to come back, or 0. Rules with words of their own pass `words`."""

    def __init__(
        self, reason: str, until: int = 0, words: "tuple[str, str, str] | None" = None
    ) -> None:
        self.reason = reason
        self.until = until
        self.rule, self.czech, self.english = words or REASONS[reason]

    def __repr__(self) -> str:
        return "Refusal(" + self.reason + ")"
