"""The sheet that a game starts with if the designer has none yet."""

SAMPLE = """\
Name,Type,Copies,Text
Spark,Spell,3,Deal 3 damage to an enemy.
Insight,Spell,2,Draw 2 cards.
Ambush,Spell,1,Deal 1 damage to each opponent. Draw a card.
"""
