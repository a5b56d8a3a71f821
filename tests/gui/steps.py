"""Steps in the window that several files of tests take."""


def find_within_budget(app, budget):
    app.tab("Cutoff")
    app.pick("goal-preset", "Flag at most so many rows")
    app.type("goal-bound", str(budget))


def apply_to(app, path):
    app.will_choose(path)
    app.menu("Apply the analysis to another file…")


def notices(app):
    return " ".join(notice.accessibleName() for notice in app.all("notice"))


def open_stakes(app, form="Payoffs"):
    app.tab("Cutoff")
    app.tab(form, "cutoff-forms")
