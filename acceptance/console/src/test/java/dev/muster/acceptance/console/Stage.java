package dev.muster.acceptance.console;

import com.alibaba.nacos.api.config.ConfigService;
import com.alibaba.nacos.api.exception.NacosException;
import com.alibaba.nacos.api.naming.NamingService;
import com.microsoft.playwright.Browser;
import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.sdk.Clients;

/** What the journeys share. People use the first node, scripts the second, and applications the third. */
record Stage(Cluster cluster, Chromium browser, Clients clients) {
    Tab visitor(String view) {
        return browser.open(cluster.node(0), new Browser.NewContextOptions().setLocale("en-GB"))
                .go(view);
    }

    Tab administrator(String view) {
        return visitor(view).signIn(Node.ADMIN, Node.ADMIN_PASSWORD);
    }

    Node scripts() {
        return cluster.node(1);
    }

    NacosApi api() {
        return scripts().api();
    }

    Node applications() {
        return cluster.node(2);
    }

    ConfigService configClient() throws NacosException {
        return clients.config(applications().address());
    }

    NamingService namingClient() throws NacosException {
        return clients.naming(applications().address());
    }
}
