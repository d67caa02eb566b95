# What card games commonly mean by a word. Each pattern is a regular expression, in lower case.
# An entry is drafted only for a word or a sentence that the game cannot read without it.
# $player, $card, $unit and $attack are the game's own names for those. $a_unit has its article.
# $piece is $unit, or $card if there is none.

# The headings of columns.
attacks: attack|atk|att|power|pow|pwr|strength|str|might|offen[cs]e|damage|dmg|firepower|attack (power|points|damage|value)
healths: toughness|tough|tou|guard|defen[cs]e|def|endurance|vitality|hull|hearts?|hits|durability|stamina|body
defences: guard|defen[cs]e|def|armou?r|shields?|block|resist(ance)?
not fighting: armou?r|shields?|block|resist(ance)?|move(ment)?|upkeep|bounty|reward|loot|xp|exp|rarity
scores: (printed-)?(points?|pts|vp|score|value|rating|rarity)
pairs: {stats: attack/health, statline: attack/health, p/t: power/health, a/h: attack/health, a/d: attack/health}
icons: {⚡: energy, 💰: gold, 🪙: gold, 💎: gem, 🔮: mana, ❤: health, ♥: health, ⚔: attack, 🗡: attack, ⭐: star}
not costs: health|hp|life|level|lvl?|stars?|rank|tier|speed|spd|initiative|range|points?|pts|vp|value|score|weight|size
currencies: mana|energy|gold|coins?|credits?|ap|action points?|essence|supply|supplies|money|ether|aether|mp

bearing on fights: range|row|lane|line|position|reach|attack type|speed|weakness|resistance
limits: uses|charges?|duration|turns|rounds|timer|countdown|cooldown|ammo|lifespan|delay|upkeep
# In a cell of a column that is not read, these show that it bears on play.
telling: (?i)\b(enem(y|ies)|all(y|ies)|friendly|opponent|self|(all|any) \w+|random|turns?|rounds?|play(ed)?|death|dies|attacks?|damage|draw|permanent|once|passive|instant|reaction)\b

# Counters that do something by the rules, and nouns that are the same for one and for many.
conditions: armou?r|block|shield|ward|barrier|poison|burn|bleed|venom|frost|curse|corruption|fatigue|strength|dexterity|weak|weakness|vulnerable|regen|regeneration|thorns|stun|chill|doom|max|maximum
keywords: >-
  taunt|guard(ian)?|wall|blocker|defender|rush|charge|haste|quick( attack)?|swift|fast|fly(ing)?|reach|evasive|elusive|stealth|hidden|trample|overwhelm|pierce|lifesteal|lifelink|drain|deathtouch|venom(ous)?|poisonous|ward|barrier|shield|shell|tough|fleeting|ephemeral|regen(eration)?|ranged|screen|cloak(ed)?|sentinel|provoke|armou?red|piercing|speedy|vigilance|(first|double) strike|can'?t (attack|block)
blocking keywords: trample|vigilance|menace
blocking: \b((be|is|becomes?) blocked|(can|can.?t|cannot|not|may|or) block|blocks\b(?! (the|\d|all|one))|blocking|unblock\w+|a blocker|attacks alone|(other|all|each|your) attacking)
homes: boss|base|core|face|hero|nexus|hq|castle|tower
# What is done to a fighter, and may not be the end of it.
states: stun|freez|froz|poison|burn|hit|hurt|wound|injur|summon|spawn|deploy|flip|evolv|upgrad|equip|target|bounc|heal|repair|buff|boost|charg|mov|sleep|silenc|curs|reveal|recruit|hatch
units: creature|minion|unit|monster
sorts of unit: token|champion|legend|elite|boss|follower
# Cards come out of these without having been discarded.
other piles: reserves?|bench|stash|supply|market|shop|sideboard|void|exile|oblivion|limbo|vault|bank|pool|bag|hoard|inventory|collection|row|lane|side|team|party|army
mass nouns: gear|equipment|crew|fish|sheep|undead|infantry|cavalry|artillery|tech|armou?r|aircraft|loot|food|magic|folk|merfolk
equipping: equip|wield|wear|enchant
makes: summon|create|make|spawn|conjure|raise|build|hatch|deploy|call|recruit|produce|lay|breed|grow|plant|print|assemble|release
fetches: discover|tutor|fetch|find|invoke|manifest|forge|craft|generate|dredge|seek|unearth|salvage|retrieve|learn|brew|wish
# Words before a card that is meant to be there already.
finds: (destroy|kill|sacrifice|discard|reveal|draw|return|give|heal|choose|exhaust|tap|ready|transform|to|for|on|of)\b
summons: summon|spawn|conjure|deploy
# Kinds of card that the rules treat in a way of their own.
gear: loot|gear|equipment|equip|weapon|armou?r|mod|upgrade|tool|attachment|accessory|item|implant
worn: loot|tool|gear|equipment|mod|upgrade|attachment|accessory|implant|augment|mutation|aura|enchantment|weapon|armou?r
lasting: spot|site|landmark|structure|building|field|continuous|location|place|terrain|ongoing|permanent|stadium|relic|amulet|art[ie]fact|totem|shrine|monument|environment|fortification
leaders: hero|leader|commander|captain|general|avatar|base|planeswalker
spells: spell|sorcery|instant|action|event|trick|tactic|attack|skill
traps: trap|secret|surprise|scheme|plot|gambit|ambush|snare|reaction|response|interrupt|quest

# Before a colon, these start a cost or govern what follows.
costs: pay|spend|discard|sacrifice|sac|tap|exhaust|remove|lose|destroy|exile|banish|t|\{\w+\}|\[t\]
not labels: if|unless|for|repeat|choose|while|until|otherwise|gap|you|each|do|once|heads|tails|even|odd
not sorts of damage: bonus|extra|additional|excess|true|direct|piercing|unblockable|splash|max|maximum|random|total

# Text that compiles although it leaves something out, and what to ask.
doubts:
  \bexcept (for )?(one|two|\d+) of\b: say who picks what is spared
  \b((damage|dmg) to|heal) every(one|body|thing)\b(?!')|\bevery(one|body|thing) (takes|heals)\b: say whether that is the players or the fighters
  \bsummon (?!a copy|copies)[^.]* (died|destroyed)\b: say whether it brings back the card or makes a new one
  \bsearch (?!.*(,|\. | and | then | to |\n)).*: say what becomes of the card that is found
  \bwhen(ever)? (i|this( \w+)?) strikes?\b: say when it strikes
  \bto (your )?hand,? (and )?then discard \d\.?$: say which cards may be discarded
  \b(revive|resurrect|resummon|reanimate|return|summon)\b[^.]* with \d+ (health|hp|life)\b(?! or): say whether it comes with that health
  \bsteal (an?|\d+) (random )?cards?(?= ?($|[.,]|from (your|an|the) opponent(?!['’]))): say where the card is taken from
  ^attach [^.]*\. (your|all|other|enemy)\b[^.]* (gets?|have) [-+]: say whether that bonus lasts only while it is attached
  ^(\w+. )?(counter|cancel|negate|deny|stop) (target|an?) : say when it can be played in answer to another
  \bwhen\b.*\b(it|this) (does|deals) \+?\d+ (more|extra|additional) (damage|dmg)(?!.*\b(turn|round|attack)\b): say how long that lasts
  \b(destroy|kill|return|damage to)\b[^.]* with \d+ (attack|atk|power|strength|health|hp)(?=$|[.,]): say whether that is exactly so much
  \b(per|each|every|all|an?|your) (dead|fallen) (?!.*discard): say which cards count as dead
  \b(get|gain)s? (\d+|an?|one|two) (additional|extra|more) \w+ (permanently|for the rest of the game): say whether that is gained once or every turn

# What a keyword does. `names` mean it in nearly every game. `told` is a whole reminder that says it, with "this" for the
# card, "unit" for a fighter, "can not", no commas, and n for its number. It `needs` one of those libraries, brings its
# `rules` with it, and is not drafted if the cards use a word under `unless`.
keyword meanings:
  - names: taunt
    told: >-
      ((all |the )?(enemies|(enemy|opposing|other) units)|opponents|attackers|(your|the) (opponent|enemy)|they) (must|ha(ve|s) to) (attack|target) this( one)?( first| if able| if possible| before (any |your )?other (units|targets)| before any(thing|one) else)?|(this )?(must|has to) be attacked (first|before (any |your )?other (units|targets)|before any(thing|one) else)
    spelt out: Decoy
    needs: combat
    text: Cards that an opponent controls can't attack friendly characters without $word.
  - names: haste|charge
    told: >-
      (this )?((can|may) attack|attacks) (immediately|right away|straight away|at once|(on |in )?the (same )?turn (that )?(this ((is|was) (played|summoned|deployed|hired|recruited)|enters( play)?|comes into play|arrives)|you play this)|as soon as this is (played|summoned|deployed))|no summoning sickness
    spelt out: Hastiness
    needs: combat|battles
    text: This is hasty.
    rules: &hasty |
      extend kind $card:
          status hasty
      rule Just arrived:
          Each non-hasty $unit that entered play this turn can't attack.
      use: turns
  - names: windfury
    told: (this )?((can|may) attack|attacks) (twice|two times|2 times)( (each|per|a|every|in a) (turn|go))
    spelt out: Twofold
    needs: combat
    text: This is doubled.
    rules: |
      extend kind $card:
          status doubled
      rule One attack:
          Each non-doubled $unit that attacked this turn can't attack.
          Each $unit that attacked 2 or more times this turn can't attack.
      use: turns
  - names: rush
    needs: combat
    text: |
      This is hasty.
      Whenever this attacks a $player, if this entered play this turn, gap: "say whether $word lets it attack a $player at once"
    rules: *hasty
  - names: lifesteal|life steal
    told: >-
      damage (this deals|dealt( by this)?) (also )?(heals|restores( health to)?) (you|your hero)( for (that|the same) amount| that much)?|(when(ever)? this deals damage )?heals? (you|your hero) (for |equal to )?(that much|the same amount|(the )?damage (dealt|this deals))
    spelt out: Leeching
    text: Whenever this deals damage, you heal that much health.
  - names: lifelink
    told: damage (this deals|dealt by this) also causes you to gain that much health|(you )?gain health equal to (the )?damage (dealt|this deals)
    text: Whenever this deals damage, you gain that much health.
  - names: deathtouch|poisonous|deadly
    told: >-
      (this )?(destroys?|kills?) (any|each|every|all) units? (damaged by this|(that )?this (damages|deals damage to))|(any |a )?units? ((that is )?damaged by this|(that )?this (damages|deals damage to)) (is destroyed|are destroyed|dies?)|any amount of damage this deals to a unit is enough to destroy this
    spelt out: Lethality
    text: Whenever this deals damage to $a_unit, destroy that $unit.
  - names: divine shield
    told: >-
      (this )?(ignores?|prevents?|negates?|blocks?|absorbs?) (the )?(first|next) (damage|hit|instance of damage)( this (would take|takes)| dealt to this| taken)?|the first time this (would take|takes|is dealt|would be dealt) damage (ignore|prevent|negate) (this|that damage)|(the )?first (hit|damage)( this takes)? (does nothing|is (ignored|prevented|negated))
    spelt out: Cushion
    text: If this would take damage, prevent it and this loses $word.
  - names: ""
    told: >-
      (this )?takes n less damage( from (everything|all sources|any source))?|reduces? (all )?(incoming damage|damage (taken|this takes|dealt to this)) by n|prevent n damage (each time|whenever) this (is damaged|takes damage)
    text: This takes N less damage.
  - names: ""
    told: (this )?(heals|regains|recovers|restores) n( health| damage)? at the end of (each of )?your turns?
    text: At the end of your turn, this heals N health.
  - names: ""
    told: (this )?(heals|regains|recovers|restores) n( health| damage)? at the (start|beginning) of (each of )?your turns?
    text: At the start of your turn, this heals N health.
  - names: ""
    told: attackers take n damage|deals? n damage to (attackers|(any |each |a )?units? that attacks? this)
    needs: combat
    text: Whenever a $card attacks this, that $card takes N damage from this.
  - names: ""
    told: (this )?can not be attacked until this attacks
    needs: combat
    text: |
      This can't be attacked.
      Whenever this attacks, this loses $word.
  - names: ""
    told: only units with that can attack this|(this )?can only be attacked by units with that
    needs: combat
    text: This can't be attacked except by cards with $word.
  - names: vanilla|no (abilit(y|ies)|effects?|text)
    text: ""
  - names: hexproof
    text: This can't be targeted by opponents.
  - names: trample|overwhelm
    told: >-
      (excess|extra|leftover|spare) (combat |attack )?damage( (to|beyond) (a|its|the) blocker('s health)?)? ((is dealt|goes( through)?|carries( over)?|spills over) to|hits|reaches) (the (enemy|defending|opposing) (?!unit)\w+|(the|your) opponent|the player)
    spelt out: Spillover
    needs: combat|battles
    text: This has Overrun.
  - names: flying
    needs: battles
    text: This can't be blocked except by cards with $word$reach.
  - names: unblockable
    needs: battles
    text: This can't be blocked.
  - names: defender
    needs: battles
    text: This can't attack.
  - names: first strike
    told: (this )?deals (combat |its )?damage (first|before units without (this|that))|(this )?strikes first( in (combat|a fight))?
    needs: battles
    unless: quick
    text: This has Quick.
  - names: double strike
    needs: battles
    unless: furious
    text: This has Furious.
  - names: vigilance
    told: attacking does( not|n['’]?t) (cause this to )?(tap|exhaust)( this)?|(this )?does( not|n['’]?t) (tap|exhaust) (to attack|when attacking)
    needs: battles
    text: This is tireless.
    rules: |
      extend kind $card:
          status tireless
      rule Effort:
          Whenever a non-tireless $unit attacks, exhaust it.
      use: exhaustion

# Rules that no card tells of, for a game whose cards fight. Each is drafted unless a keyword has brought one of its name.
customs:
  Just arrived:
    text: |
      rule Just arrived [must wait]:
          Each $unit that entered play this turn can't attack.
      rule Just arrived [may attack]
      use: turns
  Effort:
    needs: exhaustion
    text: |
      rule Effort:
          Whenever $a_unit attacks, exhaust it.
  One attack:
    needs: combat
    unless: exhaustion
    text: |
      rule One attack:
          Each $unit that attacked this turn can't attack.
      use: turns
  Wounds:
    needs: battles
    text: |
      rule Wounds [wear off]:
          At the end of each turn, fully heal each damaged $unit.
      rule Wounds [stay]
      use: turns

# Games differ on what "Deal 2 damage" can be aimed at.
no target: |
  replace to deal {N: number} damage:
      If you are free-aiming, deal N damage to a character.
      Otherwise, deal N damage to your opponent.
  extend kind $player:
      status free-aiming
  rule Damage with no target [to any target]:
      Each $player is free-aiming.
  rule Damage with no target [to your opponent]

labels:
  "...": >-
    (on|when) (play|played|cast|deploy|deployed)|play|played|battlecry|deploy|deployed|arrival|fanfare|warcry|war cry|entrance|debut|(when )?(hired|recruited|mustered)
  When this enters play, ...: >-
    (on|when) (enter|entry|entering|summon|summoned|arrival|spawn)|enters?( play)?|etb|entering|summon|summoned|arrives?|arrive
  When this dies, ...: >-
    (on|when|upon) (death|die|defeat|defeated|destroy|destroyed|destruction|killed|slain|faint|k ?o)|killed|death|dies|destroyed|defeated|slain|wrecked|faints?|deathrattle|last (breath|words?|gasp|will|wish)|demise|farewell|epitaph|deathwish|ko
  When this leaves play, ...: (on )?leaves?( play)?
  Whenever this attacks, ...: (on|when) (attack|attacking)|attacks?|attacking
  Whenever this kills a card, ...: on (kill|slay)
  Whenever this deals damage to an opponent, ...: (on )?(hits?|damages) (the )?(enemy )?(base|boss|face|hero|player|opp|opponent)
  Whenever this deals combat damage to an opponent, ...: (nexus|face|hero|player) strike
  Whenever this blocks, ...: (on|when) (block|blocking)|blocks?
  Whenever this takes damage, ...: (on|when) (damaged|hurt)
  At the start of your turn, ...: (at )?(the )?(start|beginning) of (your )?turn|(your )?turn start|sot|upkeep|dawn|morning
  At the end of your turn, ...: (at )?(the )?end of (your )?turn|(your )?turn end|eot|dusk|end (phase|step)
  At the start of each round, ...: (at )?(the )?(start|beginning) of (the |each )?round|round start
  At the end of each round, ...: (at )?(the )?end of (the |each )?round|round end
  During your turn, ...: (during )?your turn
  During your opponent's turn, ...: (during )?(your )?opponent s turn
  While this is in play, ...: passive|aura|ongoing|constant|static|always|continuous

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
  discard pile: graveyard|grave|gy|crypt|cemetery|boneyard|discards|discard zone|scrap ?heap|scrapyard|junkyard|morgue|underworld|tomb|bin|trash pile|dump|yard
  deck: library|draw pile|draw deck
  play area: battlefield|board|field|arena|tableau|battleground
  damage: dmg|dam
  health: lp|lifepoints?
  your opponent: opp
  opponent: rival
  enemy: opposing|hostile|foe
  friendly: allied
  end of turn: eot
  play: cast
  played: cast
  destroy: eliminate|slay|defeat|knock out|knocks out|ko
  destroyed: killed|slain|defeated|ko'd|knocked out
  die: faint|perish
  exhaust: tap
  exhausted: tapped|rested
  ready: untap|untapped|unexhaust|unexhausted|refresh
  attached: equipped|enchanted
  enter play: arrives?
  put: send|sent
  exhaust this: t|\{t\}|\[t\]|⟳|↷|action \[(exhaust|tap)\]
  attached $unit: wearer|wielder|bearer|carrier
  each character: everything
  heal: repair|mend|cure
  cancel: annul
  $unit: creature|minion|unit|monster
  $player: hero|avatar|nexus
  random: rnd|rand
  this: ~|cardname|@|i|me|myself
  this's: my
  this is: i['’]m
  this has: i['’]ve
  a character: anything
  give: grant
  you: u
  your: ur|yr
  until: til|till|untill
  can not: cant
  does not: doesnt
  do not: dont
  adjacent: adj
  target: tgt

# Declarations for a word that the game does not know, which is $word.
words:
  summon|spawn|conjure|deploy: |
    event {$player} $does {$unit: new $unit}:
        Put the $unit into the $player's play area.
  sacrifice|sac|tribute: |
    event {$player} $does {$card: $card that the $player controls}:
        The $card dies.
  exile|banish: |
    event {$player} $does {$card}:
        Remove the $card from the game.
  bounce: |
    to bounce {$card: $card in play}:
        Put the $card into its owner's hand.
  mill: |
    event {$player} mills {N: number} cards:
        Put the top N cards of the $player's deck into the $player's discard pile.
  revive|resurrect|resummon|reanimate: |
    to {$player} $does {$unit: $unit in the $player's discard pile}:
        Put the $unit into the $player's play area.
  favoured: |
    define {$card} is favoured:
        The $card is friendly or you are even-handed.
    extend kind $player:
        status even-handed
    rule Whose cards are meant [only yours]
    rule Whose cards are meant [everyone's]:
        Each $player is even-handed.
  eligible: |
    define {$card} is eligible:
        The $card is not this or you are self-picking.
    extend kind $player:
        status self-picking
    rule Text on play [may pick its own card]:
        Each $player is self-picking.
    rule Text on play [picks another]
  curable: |
    define {patient: $player or $card} is curable:
        The patient is you or you are free-healing.
    extend kind $player:
        status free-healing
    rule Healing with no target [of you]
    rule Healing with no target [of any target]:
        Each $player is free-healing.
  spring: |
    to spring {$card}:
        Put the $card into its owner's discard pile.
  wounded|injured: |
    define {patient: $player or $card} is $word:
        The patient has 1 or more missing health.
  unharmed|unwounded: |
    define {patient: $player or $card} is $word:
        The patient has no missing health.

# Rewordings for a sentence that would compile to something else.
misleading:
  '^(?!activate|pay|draw|discard|gain|deal|heal)(?P<name>[a-z]+) \(\d+\)(?=:|$)': $title ({N}) means $title {N}
  \d (less|more) (damage|dmg) from (?P<all>everything|anything): damage from $all means damage
  < ?(?P<name>[a-z]+( [a-z]+)?) ?>: < $name > means $title
  < ?(?P<name>[a-z]+) \d+ ?>: < $name {N} > means $title {N}
  (?P<verb>heal|restore)s? \d+ (?P<noun>health|hp|life|$health) from: $verb {N} $noun from means heal {N} damage from
  (?P<verb>create|make) [^,]*? in (?P<whose>your |)(?P<zone>hand|deck): $verb {what} in $whose$zone means create {what} into your $zone
  '^activate \(\d+\)(?= ?:)': activate ({N}) means pay {N}
  '^activate \d+(?= ?:)': activate {N} means pay {N}

# Declarations for a sentence that fails. $n is a number, $counter one of the game's counters, and $field
# its name for the play area. $said is all that the pattern matched.
phrases:
  \b((on|in) the|on) ($field)\b: |
    words: $said means in play
  \b(?P<lead>onto|into|to|from|enter|leave)s? the (?P<where>$field)\b: |
    words: $lead the $where means $lead play
  \bw ?/ ?o\b: |
    words: w/o means without
  \bw ?/(?! ?o\b): |
    words: w/ means with
  \- ?>: |
    words:
        → or -> means to
  (?<=\w )= ?\# ?of\b: |
    words: = # of means equal to the number of
  \bthe \# ?of\b: |
    words: the # of means the number of
  \b(during|at the (start|beginning) of|in|at|on) (?P<whose>your|each|each player's|(each of )?(your|their)|your opponent's) (upkeep|(upkeep|standby|draw|start) (phase|step))s?\b: |
    words: $said means at the start of $whose turn
  \b(during|at the (start|beginning) of|in|at) (?P<whose>your|each|each player's|(each of )?(your|their)|the|the next|your opponent's) end (phase|step)s?\b: |
    words: $said means at the end of $whose turn
  \buntil the end (phase|step)\b: |
    words: $said means until the end of the turn
  \d ?\| ?[-+]? ?\d: |
    words: | means /
  ^enchant (?!ed): |
    words:
        enchant {what} means attach this to a {what}
  (?<=\d )((white|blue|black|red|green|colou?rless|and) )*(?P<name>(?-i:[A-Z]\w+( [A-Z]\w+)?)) $unit token: |
    words: $said means $name token
  \b(stop|deny|nullify) (?P<which>an?|target)\b: |
    words: $said means cancel $which
  \&: |
    words: & means and
  \bshow (?P<what>it|them|your|their|a)\b: |
    words: show $what means reveal $what
  \b(adjacent|neighbou?r(s|ing)?|next to)\b: |
    extend kind $player:
        zone play area, ordered
  \b(?P<whose>(the )?(enemy|opposing)|(your |the )?opponent's|your) (?P<home>base|core|commander|leader)\b(?= ?$| ?,| (or|and|for|takes|heals)\b): |
    words:
        enemy $home, opposing $home means opposing $player
        opponent's $home means opponent
        your $home means your $player
  \(including (yours|your own|this|itself|you)\): |
    words: $said adds nothing
  ^when(ever)? attacked\b: |
    words: $said means when this is attacked
  \bput (?P<many>$n) (?P<name>(?-i:[A-Z]\w+)) tokens? into play\b: |
    words: $said means create $many $name in your play area
  \bhand size\b(?<=your hand size): |
    words: your hand size means the number of cards in your hand
  \bgain (?P<many>$n) (?P<what>(empty )?$counter (?P<well>crystal|slot|gem|well))s?\b: |
    to {$player} gains {N: number} $what:
        gap: "say what a $counter $well does"
  \d (?P<noun>hp|life) ?/ ?\+: |
    words: $noun / + means health and +
  \d (?!hp|life)(?P<noun>[a-z]+) ?/ ?\+: |
    words: $noun / + means $noun and +
  \b(?P<noun>[a-z]{2,})(?P<sign>[-+])\d: |
    words:
        $noun $sign{N} means $sign{N} $noun
  ^(activate|trigger)s? when\b: |
    words: $said means when
  \bremove all damage from\b: |
    words: $said means heal all damage from
  \bthis turn only\b: |
    words: $said means this turn
  \bwhen(ever)? you play this (?P<verb>heal|draw|deal|do|gain|give|put|discard|destroy|search|look|return|choose|flip|roll)\b: |
    words: you play this $verb means you play this, $verb
  \binflict(?=s? [^.,;]*damage): |
    words: inflict means deal
  \b(battle damage|attack damage|damage from attacks|damage in (combat|battle))\b: |
    words: $said means combat damage
  \bis (damaged|hit|hurt) by an attack\b: |
    words: $said means takes combat damage
  \bbe \w+ (?P<how>(by|in) (?P<fight>battle|combat))(?=$|[,:]): |
    define {$card} is in $fight:
        gap: "say when a thing is done by $fight"
    words: $how means while this is in $fight
  (?<!be )\bdestroyed (by|in) (battle|a fight)\b: |
    words: $said means destroyed by $a_unit during an attack
  (?<!destroyed )\b(?P<how>(by|in) (battle|a fight))\b: |
    words: $how means during an attack
  \battack (your opponent |the opponent )?directly\b: |
    words: $said means attack your opponent
  \b(?P<verb>change|switch|put) .* (?P<joint>to|into|in) (?P<mode>\w+) (?P<noun>mode|position|stance)\b: |
    to $verb {$card: $card in play} $joint $mode $noun:
        gap: "say what it is to be in $mode $noun"
  \b(?P<mode>attack|defen[cs]e) (?P<noun>mode|position|stance) $unit: |
    define {$card} is $mode-$noun:
        gap: "say which cards are in $mode $noun"
    words: $mode $noun $unit means $mode-$noun $unit
  \b(life|health) points?\b: |
    words: life point, health point means health
  \bnormal summon: |
    words:
        normal summon means play
        normal summoned means played
  \bby (?P<what>\w+) effects\b: |
    words: $said means by ${what}s
  "^(when|whenever|if|at)\\b.*: you can (?P<verb>(?!not\\b)\\w+)": |
    words: you can $verb means you may $verb
  \bplays? on your side\b: |
    words: on your side means under your control
  \bcomes? in (?=\w+ed\b): |
    words: comes in means enters play
  \bdeclares an attack\b: |
    words: $said means attacks
  \b(?P<lead>has|have) (any )?damage( counters)? on (it|them)\b: |
    words: $said means is damaged
  \bwith (any )?damage( counters)? on (it|them)\b: |
    words: $said means that is damaged
  \b(?P<which>it|this) survives(?! damage)\b(?= ?,| [a-z]+ (\d|a )): |
    words: if $which survives means if $which is in play
  \b(wearing|holding|wielding|equipped with) this( card)?\b: |
    words: the $unit $said means the attached $unit
  \bhave an? (?P<what>\w+) equipped\b: |
    words: $said means control a $what
  ^(?!equip|add|pay)(?P<name>[a-z]+) (\{\w+\} ?)+$: |
    keyword $name:
        As soon as this is in play, gap: "say what $name does"
    words:
        $said means $name
  \b(mana value|converted mana cost|mana cost)\b: |
    words: $said means cost
  ^equip \{(?P<cost>\d+)\}$: |
    words:
        $said means equip $cost
  ^(?P<verb>equip|wield|wear) \d+$: |
    extend kind $card:
        number equip-cost = 0
    keyword $verb {N: number}:
        This has +N equip-cost.
    action {$player} fits {$card: $card with $verb in the $player's play area} to {$unit: $unit in the $player's play area}:
        cost: The $player pays the $card's equip-cost.
        Attach the $card to the $unit.
    replace event {$card} falls off:
        If the $card has $verb, the $card detaches.
        Otherwise, the $card dies.
    use: costs, attachments
  \b(text|abilities) (and|&) keywords\b: |
    words: $said means text
  \broll (a|1|one) (six-sided )?(die|dice)\b: |
    words: $said means roll 1d6
  \bspecial (?P<verb>summon|deploy): |
    event {$player} ${verb}s {$unit: new $unit}:
        Put the $unit into the $player's play area.
    event {$player} special-${verb}s {$unit: new $unit}:
        The $player ${verb}s the $unit.
    words:
        special $verb means special-$verb
        special ${verb}ed means special-${verb}ed
  \b(?P<verb>ping|hit|zap|burn|strike|blast) (?!\d).* for $n(?! \w): |
    to $verb {victim: $player or $card with 1 or more health} for {N: number}:
        Deal N damage to the victim.
  \bheal (?!\d).* \d+(?P<noun> health|)(?! ?\w): |
    to heal {patient: $player or $card} {N: number}$noun:
        The patient heals N health.
  \b(?P<verb>regain|recover)s? $n (health|life|hp)\b: |
    to {patient: $player or $card} ${verb}s {N: number} health:
        The patient heals N health.
  \btop up $n health: |
    to top up {N: number} health:
        If your health to regain is less than N, gap: "say whether health can go above what a $player starts with"
        You heal N health.
  ^(play|set|place)( this( \w+)?)? face[- ]?down$: |
    keyword Concealment:
        As soon as this is in play, gap: "say how a card that is face down is used"
    words:
        $said means Concealment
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
  ^when(ever)? (hit|hurt|damaged)\b: |
    words: $said means when this takes damage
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
        At the end of this turn, if the player has 1 or more $counter, gap: "say what becomes of $counter that is gained for one turn and not spent"
    use: turns
  \bheal (?!\d).* by $n\b: |
    to heal {patient: $player or $card} by {N: number}:
        The patient heals N health.
  \b(?P<verb>heal|restore) $n (?P<noun>health |damage )?(?P<joint>to|on)\b: |
    to $verb {N: number} $noun$joint {patient: $player or $card}:
        The patient heals N health.
  \bheal (?!\d).* (?P<how>fully|completely|to full health|to full)\b: |
    to heal {patient: $player or $card} $how:
        Fully heal the patient.
  \bheal (?!for\b|\d).* for (?P<same>the same amount|that amount)\b: |
    words: for $same means for that much
  \bheal for (?P<same>the same amount|that much|that amount)\b: |
    words: heal for $same means heal that much health
  \b(?P<which>different|random) targets\b: |
    words: $which target means $which character
  \d+/\d+ [\w ]*\btokens?\b: |
    kind token is a $unit
  \b(?P<verb>create|make)s? $n \d+/\d+: |
    event {$player} ${verb}s {$unit: new $unit}:
        Put the $unit into the $player's play area.
