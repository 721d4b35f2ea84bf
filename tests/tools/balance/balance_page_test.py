"""Opens the balance page of a sample ruleset in headless Chromium.

Usage: balance_page_test.py PATH_TO_HINDSIGHT [unittest arguments]
"""

import sys

from selenium.webdriver.common.by import By

sys.path.insert(0, "tests/tools")
from page_case import PageCase, main  # noqa: E402


class BalancePageTest(PageCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.page = cls.folder / "balance.html"
        rules = "deploy/content/rulesets/shooter.yaml"
        cls.hindsight("balance", rules, "--zones", "Chest", "--ranges", "5,20", "--fights", 20, "--html", cls.page)

    def shown(self, selector):
        return [each for each in self.browser.find_elements(By.CSS_SELECTOR, selector) if each.is_displayed()]

    def test_one_chart_has_every_weapon_and_its_units(self):
        self.visit(self.page)
        for choice, axis in (("Damage a second", "Damage a second (health/s)"), ("Time to kill", "Time to kill (s)")):
            self.click(choice)
            self.assertEqual([each.text for each in self.shown(".axis")], ["Range (m)", axis])
            labels = [each.text for each in self.shown(".label")]
            self.assertEqual(labels, ["rifle", "carbine", "shotgun", "sniper", "grenade"])
            self.assertEqual(len(self.shown(".series")), len(labels))

    def test_a_pattern_is_to_the_scale_of_the_body_at_the_chosen_range(self):
        self.visit(self.page)
        for meters in (5, 20):
            self.click(f"{meters} m")
            (figure,) = [each for each in self.shown("figure") if each.text.split()[-5] == "shotgun:"]
            holes = figure.find_element(By.CSS_SELECTOR, ".holes").rect["width"]
            body = figure.find_element(By.CSS_SELECTOR, ".body").rect["height"]
            # The cone is 6 degrees wide, and the body's hitboxes have their centres over 1.6 m.
            self.assertAlmostEqual(holes / body, meters * 0.105 / 1.65, delta=0.1 * holes / body)

    def test_page_loads_nothing_and_may_not(self):
        self.visit(self.page)
        self.assert_offline()


if __name__ == "__main__":
    main(__doc__)
