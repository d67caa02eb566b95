title: Arena
description: The house styles of several families of card game, on the libraries.
rules: [world.rules, "*.rules"]
