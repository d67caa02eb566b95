rules: [faults.rules, saved.rules]
