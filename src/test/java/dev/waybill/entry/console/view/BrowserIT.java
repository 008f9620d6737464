package dev.waybill.entry.console.view;

import static dev.waybill.testing.Steps.undoable;
import static dev.waybill.testing.Steps.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.list;

import dev.waybill.entry.console.Accessibility;
import dev.waybill.entry.console.Chromium;
import dev.waybill.support.json.Json;
import dev.waybill.testing.Holds;
import dev.waybill.testing.Scenario;
import dev.waybill.testing.TestHome;
import dev.waybill.testing.TestNode;
import dev.waybill.tools.sandbox.Behaviour;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;
import tools.jackson.databind.JsonNode;

/** What only a browser shows: the script, the keyboard, the layout and the content policy. */
class BrowserIT {
    private static ChromeDriver browser;

    @RegisterExtension
    final Scenario scenario = new Scenario();

    @BeforeAll
    static void start() {
        browser = Chromium.startOrSkip();
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.quit();
        }
    }

    @BeforeEach
    void signInByLink() {
        open("/sign-in#" + TestHome.token("admin"));
        until("h1", "Inbox");
    }

    @AfterEach
    void nothingBrokeTheContentPolicyOrTheScript() {
        assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
    }

    @Test
    void aSignInLinkLeavesNoTokenInTheHistory() {
        assertThat(browser.executeCdpCommand("Page.getNavigationHistory", Map.of())
                        .get("entries"))
                .asInstanceOf(list(Map.class))
                .noneMatch(entry -> entry.get("url").toString().contains(TestHome.token("admin")));
    }

    @Test
    void anAnnouncedCaseIsResolvedByKeyboardAfterSigningIn() {
        scenario.world.script("POST a", Behaviour.status(504));
        String id = scenario.steps(write("a"))
                .finish()
                .openCase("unknown-outcome")
                .path("id")
                .asString();
        browser.manage().deleteAllCookies();
        open("/cases/" + id);
        find("[name=token]").sendKeys(TestHome.token("reviewer"), Keys.ENTER);
        until("h1", "Step “a” may have happened");

        find("#resend summary").sendKeys(Keys.ENTER);
        press(Keys.TAB, Keys.TAB, "Not in their books", Keys.TAB, Keys.TAB, Keys.ENTER);
        assertThat(browser.switchTo().activeElement().getDomAttribute("name")).isEqualTo("didNotHappen");
        press(Keys.SPACE, Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER);
        until("[role=status] .badge", "Completed");
        assertThat(scenario.story()).containsExactly("+a");
    }

    @Test
    void aRunsPageFollowsItWithoutDisturbingTheReader() {
        var limiter = new CountDownLatch(1);
        scenario.world.script("POST b", Holds.heldBy(limiter, Behaviour.honest()));
        scenario.destination("timeout", "1m")
                .steps(write("a"), write("b"), write("c"))
                .start();
        scenario.reached("POST b", 1);
        open(Links.run(scenario.name));
        WebElement result = find("#step-a .fold summary");
        result.sendKeys(Keys.ENTER);
        browser.executeScript("scrollTo(0, 120)");

        limiter.countDown();
        until("[role=status] .badge", "Completed");
        assertThat(browser.switchTo().activeElement()).isEqualTo(result);
        assertThat(find("#step-a .attempts").isDisplayed()).isTrue();
        assertThat(browser.executeScript("return scrollY > 0")).isEqualTo(true);
    }

    @Test
    void pagesAreAccessibleFitAPhoneAndShowTheReadersTime() {
        scenario.world.script("POST b", Behaviour.json(504, "\"<img src=x>" + "W".repeat(3000) + "\""));
        String id = "<script>alert(1)</script>" + scenario.name + "W".repeat(160);
        JsonNode found =
                scenario.steps(undoable("a"), write("b")).finish(id, "{}").openCase("unknown-outcome");
        browser.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", "Asia/Kathmandu"));

        String filter = "?workflow=" + scenario.name;
        for (String path : List.of(
                "/overview",
                "/destinations",
                "/workflows",
                "/dead-letters",
                "/audit",
                "/" + filter,
                "/bulk" + filter,
                "/runs" + filter,
                Links.workflow(scenario.name),
                Links.run(id),
                "/cases/" + found.path("id").asString())) {
            open(path);
            Accessibility.check(browser);
        }
        assertThat(find("time").getDomAttribute("title")).contains("5:45");
        assertThat(find(".heading").getText()).contains("due in 4 hours");
    }

    @Test
    void whatWasTypedOutlastsAReloadAndGoingBackStartsNothing() {
        scenario.workflow(
                "input: {type: object, properties: {n: {type: number}, at: {type: string, format: date-time}}}",
                write("a", "body: ${input}"));
        browser.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", "Asia/Kathmandu"));
        open(Links.start(scenario.name));
        find("[name='input/n']").sendKeys("5,00", Keys.TAB, "4 March 2031 14:30");
        browser.navigate().refresh();
        Accessibility.check(browser);
        find("[name='input/n']").sendKeys(Keys.ENTER);
        until("[role=status] .badge", "Completed");

        browser.navigate().back();
        until("#used strong", "This form has already started a run,");
        find("[name='input/n']").sendKeys(Keys.ENTER);
        until("[role=status] .badge", "Completed");
        assertThat(scenario.world.visits())
                .singleElement()
                .extracting(visit -> Json.write(visit.body()))
                .isEqualTo("{\"n\":5.00,\"at\":\"2031-03-04T14:30:00+05:45\"}");
    }

    @Test
    void theInboxShowsANewCaseAndAPhoneTheResultOfAnActionOnItsFirstScreen() {
        scenario.steps(write("a", "approval: 'true'"));
        open("/?workflow=" + scenario.name);
        scenario.finish("{\"amount\": 120}");
        until(".cases .about", "Amount 120");

        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 320, "height", 568, "deviceScaleFactor", 1, "mobile", false));
        find(".row-link").click();
        find("#approve summary").click();
        find("#approve [name=note]").sendKeys("Agreed", Keys.TAB, Keys.TAB, Keys.ENTER);
        until("#outcome .badge", "Completed");
        assertThat((Long) browser.executeScript(
                        "return Math.round(document.querySelector('#outcome').getBoundingClientRect().bottom)"))
                .isBetween(1L, 568L);
        Accessibility.check(browser);
    }

    @Test
    void aPhoneDoesNotBreakAnAccountNumberInTwo() {
        scenario.steps(write("a", "approval: 'true'"));
        JsonNode found = scenario.finish("{\"beneficiary\": {\"account\": \"GB00TEST12345612345678\"}}")
                .openCase("approval");
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 320, "height", 568, "deviceScaleFactor", 1, "mobile", false));
        open("/cases/" + found.path("id").asString());

        assertThat(browser.executeScript("return arguments[0].getClientRects().length", find("#about bdi")))
                .as("its lines")
                .isEqualTo(1L);
        Accessibility.check(browser);
    }

    @Test
    void aDoubleClickOnPausePausesThatDestinationAndNoOther() {
        scenario.steps(write("a"));
        String name = "plain-" + scenario.name;
        open(Links.destination(name));
        find("#pause-" + name + " summary").sendKeys(Keys.ENTER);
        int paused = browser.findElements(By.cssSelector(".is-paused")).size();
        WebElement button = find("#pause-" + name + " button");

        new Actions(browser).click(button).perform();
        until("#destination-" + name + " .badge", "Paused");
        new Actions(browser).click().perform();

        open("/destinations");
        assertThat(browser.findElements(By.cssSelector(".is-paused"))).hasSize(paused + 1);
        scenario.as("admin").post("/v1/destinations/" + name + "/resume", "{}");
        until("#destination-" + name + " .badge", "Idle");
    }

    private static void open(String target) {
        browser.get(TestNode.shared().home().url() + target);
    }

    private static WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    private static void press(CharSequence... keys) {
        new Actions(browser).sendKeys(keys).perform();
    }

    private static void until(String selector, String text) {
        Scenario.patiently()
                .pollInterval(Duration.ofMillis(100))
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(find(selector).getText()).isEqualTo(text));
    }
}
