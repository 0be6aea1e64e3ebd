"""A respondent's main journey in Debian's Firefox, which Playwright cannot drive."""

import shutil

import pytest
from selenium import webdriver
from selenium.common import NoSuchShadowRootException, StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.samples import attempts, choices, set_fieldwork
from tests.quiz.samples import publish_sample
from tests.server import running


@pytest.fixture
def firefox():
    binary, geckodriver = shutil.which("firefox-esr"), shutil.which("geckodriver")
    if not (binary and geckodriver):
        pytest.skip("install firefox-esr, and geckodriver from conda-forge, to run this test")
    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        driver.set_window_size(500, 700)
        yield driver


def find(driver, selector, text=""):
    """Waits for the component to settle, and to show such an element."""

    def shown(_):
        root = driver.find_element(By.TAG_NAME, "pictrait-quiz").shadow_root
        if root.find_elements(By.CSS_SELECTOR, ".settling, [inert]"):
            return None
        return next((each for each in root.find_elements(By.CSS_SELECTOR, selector) if text in each.text), None)

    passing = NoSuchShadowRootException, StaleElementReferenceException
    return WebDriverWait(driver, 20, 0.1, passing).until(shown, f"no {selector} with the text {text!r}")


def press(driver, *labels):
    for label in labels:
        find(driver, "button:enabled", label).click()


def choose(driver, *option_ids):
    for option_id in option_ids:
        find(driver, f".option:enabled:has([alt$='{option_id}'])").click()


def test_a_participant_answers_corrects_reloads_rates_shares_and_erases(firefox, tmp_path):
    with running(tmp_path, "quiz", "gateway") as server:
        publish_sample(server.connect("quiz"), "journey", formats=("like-any", "pick-one", "text", "pick-one"))
        onward = "https://panel.example/done?id="
        set_fieldwork(server, "journey", participant_ids="required", redirect_urls=[onward + "{participant_id}"])
        firefox.get(f"{server.url}/q/journey?PROLIFIC_PID=p1")
        press(firefox, "I agree")
        choose(firefox, "a1-0", "a1-2")
        press(firefox, "Next")
        choose(firefox, "a2-1")
        press(firefox, "Back")
        firefox.back()
        choose(firefox, "a1-0", "a1-4")
        firefox.refresh()
        find(firefox, "#position", "Question 3 of 4")
        webdriver.ActionChains(firefox).send_keys("2").perform()
        choose(firefox, "a4-3")

        finish = find(firefox, "a", "Finish the study")
        assert finish.get_attribute("href") == onward + "p1"
        assert firefox.execute_script("return arguments[0].getBoundingClientRect().bottom <= innerHeight", finish)
        press(firefox, "6")
        find(firefox, ".fit", "Thank you")
        [attempt] = attempts(server, "journey")
        assert (choices(attempt), attempt.fit_rating) == ([["a1-2", "a1-4"], ["a2-1"], ["a3-1"], ["a4-3"]], 6)

        press(firefox, "Share your result")
        card = find(firefox, "img.card")
        WebDriverWait(firefox, 20).until(lambda _: card.get_property("naturalWidth") == 1080)
        press(firefox, "Close", "My answers", "Erase my answers", "Yes, erase")
        find(firefox, ".status", "Your answers are erased.")
        assert len(attempts(server, "journey")) == 0
