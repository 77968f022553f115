package dev.muster.nacos.http.naming;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.wire.NamingRequests;
import dev.muster.naming.Client;
import dev.muster.naming.ServiceName;
import dev.muster.naming.inquiry.Tie;
import java.io.IOException;

/** Writes the members of clients and their ties, in each of the shapes that Nacos has for them. */
final class ClientJson {
    private static final String UNKNOWN_APP = "unknown";

    private ClientJson() {}

    static void detail(JsonGenerator out, Tie tie) throws IOException {
        Client client = tie.client();
        boolean connected = client.kind() == Client.Kind.CONNECTION;
        whose(out, tie);
        out.writeBooleanField("ephemeral", client.kind() != Client.Kind.PERSISTENT_ADDRESS);
        out.writeStringField("clientType", connected ? "connection" : "ipPort");
        if (!connected) return;
        out.writeStringField("connectType", "GRPC");
        out.writeStringField("appName", app(client));
        out.writeStringField("version", client.agent());
        out.writeStringField("clientIp", client.ip());
        // A connection's id is when it was made, and from which address and port.
        String id = client.id();
        out.writeNumberField("lastUpdatedTime", Long.parseLong(id.substring(0, id.indexOf('_'))));
        out.writeNumberField("clientPort", Integer.parseInt(id.substring(id.lastIndexOf('_') + 1)));
    }

    static void ofClient(JsonGenerator out, Api api, Tie tie) throws IOException {
        boolean v2 = api == Api.V2;
        ServiceName service = requireNonNull(tie.service());
        out.writeStringField(v2 ? "namespace" : "namespaceId", service.namespace());
        out.writeStringField(v2 ? "group" : "groupName", service.group());
        out.writeStringField("serviceName", service.name());
        if (tie.instance() != null) {
            out.writeObjectFieldStart(v2 ? "registeredInstance" : "publisherInfo");
            Lists.key(out, v2 ? "cluster" : "clusterName", tie.instance());
        } else {
            out.writeObjectFieldStart("subscriberInfo");
            program(out, v2 ? "app" : "appName", v2 ? "addr" : "address", address(tie.client()), tie.client());
        }
        out.writeEndObject();
    }

    static void ofService(JsonGenerator out, Api api, Tie tie) throws IOException {
        whose(out, tie);
        if (tie.instance() != null) Lists.key(out, api == Api.V2 ? "cluster" : "clusterName", tie.instance());
        else if (api == Api.V2) endpoint(out, tie.client());
        else program(out, "appName", "address", address(tie.client()), tie.client());
    }

    static void subscriber(JsonGenerator out, Api api, Tie tie) throws IOException {
        boolean v1 = api == Api.V1;
        ServiceName service = requireNonNull(tie.service());
        whose(out, tie);
        out.writeStringField("namespaceId", service.namespace());
        out.writeStringField("groupName", service.group());
        out.writeStringField("serviceName", v1 ? NamingRequests.groupedName(service) : service.name());
        endpoint(out, tie.client());
        Client client = tie.client();
        if (v1) program(out, "app", "addrStr", address(client), client);
        else program(out, "appName", "address", client.ip() + ":" + client.port(), client);
    }

    private static void whose(JsonGenerator out, Tie tie) throws IOException {
        out.writeStringField("clientId", tie.client().id());
        out.writeStringField("node", tie.node());
    }

    private static void endpoint(JsonGenerator out, Client client) throws IOException {
        out.writeStringField("ip", client.ip());
        out.writeNumberField("port", client.port());
    }

    private static void program(
            JsonGenerator out, String appMember, String addressMember, String address, Client client)
            throws IOException {
        out.writeStringField(appMember, app(client));
        out.writeStringField("agent", client.agent());
        out.writeStringField(addressMember, address);
    }

    private static String address(Client client) {
        return client.port() == 0 ? client.ip() : client.ip() + ":" + client.port();
    }

    private static String app(Client client) {
        return client.app().isEmpty() ? UNKNOWN_APP : client.app();
    }
}
