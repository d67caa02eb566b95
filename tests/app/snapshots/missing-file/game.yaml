title: Lost
rules: [mian.rules]
