"""What a newcomer sees before any file is open."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QWidget

from core.analysis.samples import SAMPLES
from core.results.sheet import Sheet
from gui import theme
from gui.pages.page import on_paper
from gui.panes.sheet_view import SheetView
from gui.session import Session
from gui.widgets import STRETCH, Button, Label, column, configured, holding, row

PURPOSE = "See how good a model's predictions are, and where to put the cutoff."
NEEDS = (
    "A file needs a row for each case, a column with the model's prediction and, to judge it, a column with what "
    "really happened. CSV, Excel, Parquet, JSON, SPSS, Stata and SAS files all work, as they are. Nothing leaves "
    "this computer."
)
EXAMPLE = Sheet(
    ("Customer", "Likelihood of return", "What happened"),
    (("1", "44%", "Returned"), ("2", "4%", "Returned"), ("3", "65%", "Didn’t")),
)


class Welcome(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        configured(self, objectName="welcome")
        logo = Label()
        logo.setPixmap(QIcon(theme.icon_path()).pixmap(64, 64))
        heading = row(
            logo,
            column(Label("Sugarcube", bold=True, scale=2.2), Label(PURPOSE, scale=1.2), spacing=0),
            STRETCH,
            spacing=14,
        )
        self.open = Button("Open a file…", lambda: session.request("open"), "welcome-open")
        self.open.setFont(theme.font(1.15, bold=True))
        self.open.setMinimumHeight(40)
        example = SheetView("example", fitted=True)
        example.show_sheet(EXAMPLE)
        example.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        hint = "For a table from a paper or a lesson. You get every figure with its interval."
        typing = Button("Type a 2×2 table…", lambda: session.request("type table"), "type-table", hint)
        own = column(
            Label("Your own predictions", bold=True, scale=1.2),
            Label(NEEDS, wrap=True),
            example,
            self.open,
            Label("You can also drop a file here, or paste a table.", muted=True),
            row(Label("No file, just four counts?"), typing, STRETCH),
            STRETCH,
            spacing=12,
        )
        samples = configured(QGridLayout(), verticalSpacing=10, horizontalSpacing=12)
        for place, sample in enumerate(SAMPLES):
            button = Button(sample.title, partial(session.request, "sample", sample.analysis), f"sample-{sample.file}")
            button.setMinimumHeight(32)
            samples.addWidget(button, place, 0)
            samples.addWidget(Label(sample.about, wrap=True, muted=True), place, 1)
        samples.setColumnStretch(1, 1)
        offered = column(Label("Or try a sample", bold=True, scale=1.2), samples, STRETCH, spacing=12)
        content = holding(column(heading, row((own, 4), (offered, 5), spacing=48), margin=24, spacing=32))
        content.setMaximumWidth(1060)
        self.setLayout(column(STRETCH, row(STRETCH, (content, 100), STRETCH), STRETCH, STRETCH))
        on_paper(self)
