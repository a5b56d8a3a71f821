"""Shows the rule as a sentence or as code, to copy or to save."""

from collections.abc import Callable

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialogButtonBox, QPlainTextEdit, QTabBar, QWidget

from core.analysis.study import Study
from core.export.clipboard import Clip
from core.problems import InputError
from core.results.code.excel import Excel
from core.results.code.language import Language
from core.results.code.rule import LANGUAGES, RuleCode, rule_code
from core.results.code.sentence import Sentence
from core.wording import without_flags
from gui.clipboard import copy
from gui.dialogs.basic import Dialog
from gui.session import Session
from gui.widgets import Button, Label, configured


class RuleDialog(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, study: Study, save: Callable[[type[Language]], object]
    ) -> None:
        super().__init__(parent, "The rule")
        self._session, self._study = session, study
        self._code: RuleCode | None = None
        self._languages = configured(QTabBar(), objectName="rule-languages", expanding=False, drawBase=False)
        for language in LANGUAGES:
            self._languages.addTab(language.title)
        self._languages.currentChanged.connect(self._write)
        self._text = configured(QPlainTextEdit(), objectName="rule-text", accessibleName="The rule", readOnly=True)
        self._text.setTabChangesFocus(True)
        self._remarks = configured(Label(wrap=True, muted=True), objectName="rule-remarks")
        buttons = self.lay_out(self._languages, (self._text, 1), self._remarks, confirm="Copy")
        buttons.setStandardButtons(QDialogButtonBox.StandardButton.Close)  # There is nothing to cancel.
        self._save = Button("Save…", lambda: save(self._language), "save-rule")
        buttons.addButton(self._save, QDialogButtonBox.ButtonRole.ActionRole)
        self.accepted.connect(self._copy)
        self.finished.connect(lambda: session.jobs.cancel("rule"))
        self.resize(760, 440)
        self._write()

    @property
    def _language(self) -> type[Language]:
        return LANGUAGES[self._languages.currentIndex()]

    def _write(self) -> None:
        language, study = self._language, self._study
        self._show(None, "")
        self._session.jobs.run(
            "rule",
            lambda: rule_code(study, language),
            lambda code: self._show(code, " ".join(code.remarks) if language in (Sentence, Excel) else ""),
            refused=self._refuse,
        )

    def _refuse(self, error: InputError) -> None:
        self._show(None, "")
        self._text.setPlaceholderText(without_flags(str(error)))

    def _show(self, code: RuleCode | None, remarks: str) -> None:
        self._code = code
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        self._text.setFont(self.font() if self._language is Sentence else fixed)
        self._text.setPlaceholderText("")
        self._text.setPlainText(code.text if code else "")
        self._remarks.say(remarks)
        for button in (self.confirm, self._save):
            button.setEnabled(code is not None)

    def _copy(self) -> None:
        if self._code:
            copy(self._session, Clip(self._code.text), "the rule")
