# What card games commonly mean by a word. Each pattern is a regular expression, in lower case.
# An entry is drafted only for a word or a sentence that the game cannot read without it.
# $player, $card, $unit and $attack are the game's own names for those. $piece is $unit, or $card if there is none.

# The headings of columns.
attacks: attack|atk|att|power|pow|pwr|strength|str|might|offen[cs]e|damage|dmg
healths: toughness|defen[cs]e|def|endurance|vitality|hull|hearts?|hits|durability|stamina|body
pairs: {stats: attack/health, statline: attack/health, p/t: power/health, a/h: attack/health, a/d: attack/health}
icons: {⚡: energy, 💰: gold, 🪙: gold, 💎: gem, 🔮: mana, ❤: health, ♥: health, ⚔: attack, 🗡: attack, ⭐: star}
currencies: mana|energy|gold|coins?|credits?|ap|action points?|essence|supply|supplies|money|ether|aether|mp

# Counters that do something by the rules, and nouns that are the same for one and for many.
conditions: armou?r|block|shield|ward|barrier|poison|burn|bleed|venom|frost|curse|corruption|fatigue|strength|dexterity|weak|weakness|vulnerable|regen|regeneration|thorns|stun|chill|doom|max|maximum
units: creature|minion|unit|monster
# Cards come out of these without having been discarded.
other piles: reserves?|bench|stash|supply|market|shop|sideboard|void|exile|oblivion|limbo|vault|bank|pool|bag|hoard|inventory|collection|row|lane|side|team|party|army
mass nouns: gear|equipment|crew|fish|sheep|undead|infantry|cavalry|artillery|tech|armou?r|aircraft|loot|food|magic|folk|merfolk

# Before a colon, these start a cost or govern what follows.
not labels: >-
  pay|spend|discard|sacrifice|sac|tap|exhaust|remove|lose|destroy|exile|banish|t|\{t\}|\[t\]|if|unless|for|repeat|choose|while|until|otherwise|gap|you|each|do|once|heads|tails|even|odd
not sorts of damage: bonus|extra|additional|excess|true|direct|piercing|unblockable|splash|max|maximum|random|total

labels:
  "...": >-
    (on|when) (play|played|cast|deploy|deployed)|play|played|battlecry|deploy|deployed|arrival|fanfare|warcry|war cry|entrance|debut
  When this enters play, ...: >-
    (on|when) (enter|entry|entering|summon|summoned|arrival|spawn)|enters?( play)?|etb|entering|summon|summoned|arrives?|arrive
  When this dies, ...: >-
    (on|when|upon) (death|defeat|defeated|destroyed|killed|slain|faint|ko)|death|dies|destroyed|defeated|slain|wrecked|faints?|deathrattle|last (breath|words?|gasp|will|wish)|demise|ko
  Whenever this attacks, ...: (on|when) (attack|attacking)|attacks?|attacking
  Whenever this blocks, ...: (on|when) (block|blocking)|blocks?
  Whenever this takes damage, ...: (on|when) (damaged|hurt)
  At the start of your turn, ...: (at )?(the )?(start|beginning) of (your )?turn|turn start|upkeep|dawn|morning
  At the end of your turn, ...: (at )?(the )?end of (your )?turn|turn end|dusk
  While this is in play, ...: passive|aura|ongoing|constant|static

# A rulebook's whole entry for a label.
told timings:
  "...": (happens |triggers )?(when|as) (you play (this|it|the)( \w+)?( from your hand)?|(this|it|the \w+|this \w+) is played( from your hand)?|played)
  When this enters play, ...: (happens |triggers )?when (this|it|the \w+|this \w+) (enters|comes into|arrives in) (play|(your|the) \w+)
  When this dies, ...: (happens |triggers )?when (this|it|the \w+|this \w+) (dies|faints|is (destroyed|defeated|killed))
  Whenever this attacks, ...: (happens |triggers )?when(ever)? (this|it|the \w+|this \w+) attacks
  Whenever this takes damage, ...: (happens |triggers )?when(ever)? (this|it|the \w+|this \w+) (takes damage|is damaged)
  Whenever this deals damage to an opponent, ...: >-
    (happens |triggers )?when(ever)? (this|it|the \w+|this \w+) (damages|deals damage to) (your|an|the) (opponent|enemy player)
  At the start of your turn, ...: (happens |triggers )?at the (start|beginning) of (each of )?your turns?
  At the end of your turn, ...: (happens |triggers )?at the end of (each of )?your turns?

# Other names for what a game or a library has.
synonyms:
  discard pile: graveyard|grave|gy|crypt|cemetery|boneyard|discards|discard zone|scrap ?heap|scrapyard|junkyard
  deck: library|draw pile|draw deck
  play area: battlefield|board|field|arena|tableau|battleground
  damage: dmg
  your opponent: opp
  opponent: rival
  enemy: opposing|hostile|foe
  friendly: allied
  end of turn: eot
  play: cast
  played: cast
  destroy: slay|defeat
  destroyed: killed|slain|defeated|ko'd
  die: faint|perish
  exhaust: tap
  exhausted: tapped
  ready: untap|untapped|unexhaust|unexhausted|refresh
  attached: equipped|enchanted
  put: send
  heal: repair|mend
  $unit: creature|minion|unit|monster
  $player: hero|avatar|nexus
  random: rnd|rand

# Declarations for a word that the game does not know, which is $word.
words:
  summon|spawn|conjure: |
    event {$player} ${word}s {$unit: new $unit}:
        Put the $unit into the $player's play area.
  sacrifice|sac: |
    event {$player} ${word}s {$card: $card that the $player controls}:
        The $card dies.
  exile|banish: |
    event {$player} ${word}s {$card}:
        Remove the $card from the game.
  bounce: |
    to bounce {$card: $card in play}:
        Put the $card into its owner's hand.
  mill: |
    event {$player} mills {N: number} cards:
        Put the top N cards of the $player's deck into the $player's discard pile.
  revive|resurrect|reanimate: |
    to {$player} ${word}s {$unit: $unit in the $player's discard pile}:
        Put the $unit into the $player's play area.
  wounded|injured: |
    define {patient: $player or $card} is $word:
        The patient has 1 or more missing health.
  unharmed|unwounded: |
    define {patient: $player or $card} is $word:
        The patient has no missing health.

# Declarations for a sentence that fails. $n is a number, and $counter one of the game's counters.
phrases:
  \b(?P<where>(on|in) the (battlefield|field|board))\b: |
    words: $where means in play
  \b(?P<lead>onto|into|to|from|enter|leave)s? the (?P<where>battlefield|field|board)\b: |
    words: $lead the $where means $lead play
  \bstacks? of $counter\b: |
    words: stack of $counter means $counter
  \b(?P<whose>your|their) discard\b(?! pile): |
    words:
        $whose discard means $whose discard pile
        $whose discard pile means $whose discard pile
  \bthis survives damage\b: |
    words: this survives damage means this takes damage and this has 1 or more health
  \bthis takes damage and survives\b: |
    words: this takes damage and survives means this takes damage and this has 1 or more health
  \b(this|it) hits\b: |
    words: hits means deals damage to
  \bfrom (?P<sources>all sources|any source)\b: |
    words: from $sources adds nothing
  \bnot be damaged\b: |
    words:
        can't be damaged by means can't take damage from
        can't be damaged means can't take damage
  ^when(ever)? this is damaged\b: |
    words: when this is damaged means when this takes damage
  \bdeals? $n to\b: |
    to deal {N: number} to {victim: $player or $card with 1 or more health}:
        Deal N damage to the victim.
  \bgive (?!\d).* $n $counter\b: |
    to give {holder: $player or $card} {N: number} $counter:
        The holder gains N $counter.
  \b(?P<verb>apply|inflict|give) $n $counter (?P<joint>to|on)\b: |
    to $verb {N: number} $counter $joint {holder: $player or $card}:
        The holder gains N $counter.
  \b(?P<most>max|maximum) $counter\b: |
    extend kind $player:
        counter $most $counter
  \bgain $n (extra )?$counter this turn\b: |
    to {$player} gains {N: number} $counter this turn:
        The $player gains N $counter.
        gap: "say what becomes of $counter that is gained for one turn and not spent"
  \bheal (?!\d).* by $n\b: |
    to heal {patient: $player or $card} by {N: number}:
        The patient heals N health.
  \b(?P<verb>heal|restore) $n (?P<noun>health |damage )?(?P<joint>to|on)\b: |
    to $verb {N: number} $noun$joint {patient: $player or $card}:
        The patient heals N health.
  \bheal (?!\d).* (?P<how>fully|completely|to full health|to full)\b: |
    to heal {patient: $player or $card} $how:
        Fully heal the patient.
  \bheal for (?P<same>the same amount|that much|that amount)\b: |
    words: heal for $same means heal that much health
  \b(?P<which>different|random) targets\b: |
    words: $which target means $which character
  \d+/\d+ [\w ]*\btokens?\b: |
    kind token is a $unit
  \b(?P<verb>create|make)s? $n \d+/\d+: |
    event {$player} ${verb}s {$unit: new $unit}:
        Put the $unit into the $player's play area.
