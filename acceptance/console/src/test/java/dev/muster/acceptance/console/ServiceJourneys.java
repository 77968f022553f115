package dev.muster.acceptance.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.muster.acceptance.harness.Await.eventually;

import com.alibaba.nacos.api.exception.NacosException;
import com.alibaba.nacos.api.naming.NamingService;
import com.alibaba.nacos.api.naming.pojo.Instance;
import dev.muster.acceptance.sdk.Clients;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

interface ServiceJourneys {
    Stage stage();

    @Test
    default void anInstanceIsOverriddenAndItsVanishingIsExplained() throws NacosException {
        Tab tab = stage().administrator("/services/detail?ns=public&name=payments")
                .sees("No instances");
        NamingService provider = stage().namingClient();
        NamingService consumer = stage().namingClient();
        Instance instance = Clients.instance(9001);
        instance.setMetadata(Map.of("zone", "a"));
        provider.registerInstance("payments", instance);
        assertThat(tab.row("127.0.0.1:9001"))
                .containsText(stage().applications().address());

        tab.clickInRow(":9001", "Edit")
                .fill("Weight", "5")
                .dialog()
                .locator("textarea")
                .fill("zone=a\nlane=canary");
        tab.confirm("Save").sees("5 · override", "Registered as 1", "lane=canary");
        eventually(() -> Assertions.assertThat(consumer.getAllInstances("payments"))
                .singleElement()
                .returns(5.0, Instance::getWeight)
                .returns(Map.of("zone", "a", "lane", "canary"), Instance::getMetadata));

        tab.click("Take offline").confirm("Take offline").sees("Offline by override");
        eventually(() ->
                Assertions.assertThat(consumer.getAllInstances("payments")).isEmpty());

        tab.click("Clear overrides").confirm("Clear overrides");
        eventually(() -> Assertions.assertThat(consumer.getAllInstances("payments"))
                .singleElement()
                .returns(1.0, Instance::getWeight));

        tab.follow("Subscribers").sees("Nacos-Java-Client").follow("Timeline");
        provider.shutDown();
        assertThat(tab.row("Connection closed")).containsText("Removed");
    }

    @Test
    default void aServiceInAMistypedNamespaceCanBeFound() {
        for (String namespace : List.of("prdo", "prdo-2"))
            for (String service : List.of("astray-a", "astray-b"))
                stage().api().register(service, 9004, "namespaceId", namespace, "ephemeral", false);
        Tab tab = stage().administrator("/namespaces?q=prdo").sees("2 in all", "never created");
        tab.follow("Services").page.locator(".picker select").selectOption("prdo-2");
        tab.sees("astray-a", "astray-b");

        stage().scripts().addUser("xia", "any-password", "prdo-*:*:*", "r");
        stage().visitor("/namespaces").signIn("xia", "any-password").sees("prdo-2", "1 in all");
    }

    @Test
    default void aServiceIsSetUpByHand() {
        Tab tab = stage().administrator("/services").click("New service");
        tab.fill("Service name", "ledger").fill("Protection threshold", "0.25").confirm("Create");
        tab.click("Add instance")
                .fill("IP address or host", "127.0.0.1")
                .fill("Port", "9002")
                .confirm("Add");
        assertThat(tab.row("127.0.0.1:9002")).containsText("Persistent instance");

        tab.follow("Settings")
                .sees("0.25")
                .clickInRow("DEFAULT", "Edit")
                .field("No check")
                .check();
        tab.confirm("Save").sees("No check").click("Delete").click("Delete");
        tab.sees("The service still has instances").click("Cancel");

        tab.follow("Instances").click("Remove instance").confirm("Delete").sees("No instances");
        tab.follow("Settings").click("Delete").confirm("Delete").fill("Service name", "ledger");
        tab.sees("Nothing matches");
    }
}
