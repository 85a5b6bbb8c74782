"""Setting run B beside run A: first their answers, then what each finished, then their times."""
