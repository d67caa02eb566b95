"""Card tables: from the bytes of a spreadsheet to rows that the compiler can declare as cards."""
