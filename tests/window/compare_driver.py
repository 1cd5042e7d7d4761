"""Works the Compare tab."""

from PySide6.QtTest import QTest

from tests.window.driver import LEFT, NO_KEYS


class Comparer:
    def __init__(self, user, columns=3):
        self.user = user
        user.press("Ctrl+2")
        user.settle()  # The view has brought workers of its own.
        self.page = user.window.compare.view
        self.headers, self.model = self.page.headers, self.page.model
        while len(self.model.columns_model.columns) < columns:
            user.push("Add a method")

    @property
    def column_grids(self):
        return [grids for grids in self.page.by_hand.column_grids if grids.questions.isVisible()]

    def go_to(self, title):
        tabs = self.page.tabs
        [index] = [index for index in range(tabs.count()) if tabs.tabText(index) == title]
        QTest.mouseClick(tabs, LEFT, NO_KEYS, tabs.tabRect(index).center())
        self.user.settle()

    def questions(self):
        return [self.user.paths(grids.questions) for grids in self.column_grids]

    def results(self):
        return [self.user.paths(grids.results) for grids in self.column_grids]

    def taught(self, place):
        """The photos whose marks a column has learnt from."""
        return {
            mark.sample.path for mark in self.column_grids[place].shown.outcome.basis.marks.values()
        }

    def option(self, place, title):
        """Choose an item of a column's menu, or of the list of features in it."""
        header = self.headers[place]
        actions = [*header.menu.actions(), *header.features.actions()]
        [action] = [each for each in actions if each.text() == title and each.isEnabled()]
        action.trigger()
        self.user.settle()

    def show_all(self):
        self.user.pick(self.page.by_hand.listing, "Show all results")

    def point_at(self, grid, tile):
        grid.reveal(grid.page.rect(tile))
        QTest.mouseMove(grid.viewport(), grid.tile_rect(tile).center())

    def answer_round(self, is_match):
        for grids in self.column_grids:
            for tile, path in enumerate(self.user.paths(grids.questions)):
                is_open = not self.user.query.answer_to(grids.questions.tiles.hash(tile))
                if is_open and is_match(path):
                    self.user.click(grids.questions, tile)
        self.user.push(self.page.by_hand.rest.text())
