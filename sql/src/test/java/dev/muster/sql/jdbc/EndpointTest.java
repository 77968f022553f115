package dev.muster.sql.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EndpointTest {
    @ParameterizedTest
    @CsvSource({
        "'', trust, true",
        "useSSL=true, trust, true",
        "useSSL=false, disable, false",
        "useSSL=true&requireSSL=true, trust, false",
        "usessl=true&verifyServerCertificate=true, verify-ca, false",
        "useSSL=false&sslMode=VERIFY_IDENTITY, verify-full, false",
        "sslMode=REQUIRED, trust, false"
    })
    void tlsIsNeverWeakerThanConnectorJWouldMakeIt(String parameters, String mode, boolean optional) {
        assertThat(mysql("jdbc:mysql://localhost/nacos?" + parameters).properties())
                .containsEntry("sslMode", mode);
        Map<String, String> given = new HashMap<>();
        for (String pair : parameters.split("&", -1))
            if (!pair.isEmpty()) given.put(pair.split("=", 2)[0], pair.split("=", 2)[1]);
        assertThat(ConnectorJ.prefersTls(given)).isEqualTo(optional);
    }

    @Test
    void eachHostOfAUrlIsAnEndpointOfItsOwn() {
        assertThat(Endpoint.parse(
                        Dialect.MYSQL, "jdbc:mysql:replication://localhost,[::1]:3307/nacos?password=s3cret", "u", ""))
                .hasToString("[localhost:3306/nacos, [::1]:3307/nacos]");
    }

    @Test
    void timeoutsAreKeptUnlessAFrozenServerWouldGoUnnoticed() {
        String query = "://localhost/nacos?connectTimeout=1000&socketTimeout=3000";

        assertThat(mysql("jdbc:mysql" + query).properties()).containsEntry("socketTimeout", "3000");
        assertThat(Endpoint.parse(Dialect.POSTGRESQL, "jdbc:postgresql" + query, "u", "")
                        .get(0)
                        .properties())
                .containsEntry("socketTimeout", "5");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:mysql://me:s3cret@localhost/nacos",
                "jdbc:mysql://localhost/nacos;password=s3cret",
                "jdbc:mysql://localhost/?password=s3cret",
                "jdbc:mysql://localhost/nacos?password=%s3cret",
                "jdbc:mysql://localhost/nacos?sslMode=s3cret",
                "jdbc:postgresql://localhost/nacos?password=s3cret"
            })
    void aBadUrlIsRefusedWithoutShowingIt(String url) {
        assertThatThrownBy(() -> mysql(url))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageNotContaining("s3");
    }

    private static Endpoint mysql(String url) {
        return Endpoint.parse(Dialect.MYSQL, url, "user", "password").get(0);
    }
}
