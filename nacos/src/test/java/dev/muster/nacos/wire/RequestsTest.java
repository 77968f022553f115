package dev.muster.nacos.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.muster.config.Author;
import dev.muster.config.ConfigKey;
import dev.muster.naming.Endpoint;
import dev.muster.naming.Instance;
import dev.muster.naming.Metadata;
import dev.muster.naming.ServiceName;
import java.util.Map;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestsTest {
    private static final ConfigKey KEY = new ConfigKey("public", "G", "d");

    private static Fields json(String singleQuoted) {
        return Json.parse(singleQuoted.replace('\'', '"').getBytes(UTF_8), "the body");
    }

    @Test
    void nullsUnknownFieldsAndNumbersAsTextAreTolerated() {
        Instance instance = NamingRequests.instance(
                json(
                        "{'ip':' ::1 ','port':'80','weight':null,'clusterName':'','new':[{}],'enable':'False','metadata':{'a':1,'b':null}}"),
                true);

        assertThat(instance)
                .isEqualTo(new Instance(
                        new Endpoint("::1", 80), "DEFAULT", 1, true, false, true, Metadata.of(Map.of("a", "1")), ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a=1,b=x=y", " a = 1 , b=x=y,", " {\"a\":\"1\",\"b\":\"x=y\"}"})
    void metadataMayBePairsOrJsonText(String text) {
        assertThat(new Fields(Map.of("metadata", text)).strings("metadata")).isEqualTo(Map.of("a", "1", "b", "x=y"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'port':80}                                | required parameter 'ip'
            {'ip':'a b','port':80}                     | 'ip' must be
            {'ip':'h','port':65536}                    | 'port' must be from 0 to 65535
            {'ip':'h','port':1.5}                      | 'port' must be a whole number
            {'ip':'h','port':1,'weight':'NaN'}         | 'weight' must be from 0 to 10000
            {'ip':'h','port':1,'weight':-1}            | 'weight' must be from 0 to 10000
            {'ip':'h','port':1,'healthy':'maybe'}      | 'healthy' must be true or false
            {'ip':'h','port':1,'clusterName':'a,b'}    | 'clusterName' must be
            {'ip':'h','port':1,'metadata':'plain'}     | 'metadata' must be pairs
            {'ip':'h','port':1,'metadata':{'a':{}}}    | 'a' must be text
            {'ip':'h','port':1,'metadata':'{broken'}   | metadata is not valid JSON
            """)
    void aBadInstanceIsRefusedWithTheCause(String body, String reason) {
        assertThatThrownBy(() -> NamingRequests.instance(json(body), true))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(reason);
    }

    @Test
    void aGroupInTheServiceNameBeatsTheGroupParameter() {
        assertThat(NamingRequests.service(
                        json("{'serviceName':'A@@providers:x.Y::','groupName':'B','namespace':''}"), "namespace"))
                .isEqualTo(new ServiceName("public", "A", "providers:x.Y::"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"@a", "G@@", "@@a", "G@@a@@b", "a b", "a\nb", "订单", "a\ud800"})
    void aBadServiceNameIsRefused(String name) {
        assertThatThrownBy(() -> NamingRequests.service(new Fields(Map.of("serviceName", name)), "namespace"))
                .hasMessageContaining("serviceName");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "[]", "null", "{", "{} {}", "{'a':tru}"})
    void aBodyThatIsNotOneJsonObjectIsRefused(String body) {
        assertThatThrownBy(() -> json(body)).isInstanceOf(Refusal.class).hasMessageStartingWith("the body");
    }

    @Test
    void deepOrEndlessJsonIsRefused() {
        assertThatThrownBy(() -> json("{'a':" + "[".repeat(100_000)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("nesting depth");
        assertThatThrownBy(() -> json("{'a':[" + "0,".repeat(1_000_000) + "0]}"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("Token count");
    }

    @Property(seed = "1", tries = 300)
    void contentSurvivesJsonBothWays(@ForAll String text) {
        String content = "\uFEFF\0😀" + text + " \r\n";
        Fields request = Json.parse(
                Json.object(out -> Json.text(out, "content", ByteString.copyFromUtf8(content)))
                        .toByteArray(),
                "it");

        assertThat(ConfigRequests.publication(KEY, request, request, "", new Author("", "::1"))
                        .content()
                        .toByteArray())
                .isEqualTo(content.getBytes(UTF_8));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'content':' '}                              | required parameter 'content'
            {'content':'a\\ud800'}                       | half a surrogate pair
            {'content':'a','encryptedDataKey':'k\\r\\nX: y'} | printable ASCII
            """)
    void aPublishThatCouldNotBeServedAsMeantIsRefused(String body, String reason) {
        assertThatThrownBy(() -> ConfigRequests.publication(KEY, json(body), json(body), "", new Author("", "::1")))
                .hasMessageContaining(reason);
    }

    @Test
    void contentThatNoClientCouldReadBackIsRefused() {
        Fields request = new Fields(Map.of("content", "\"a\"\n".repeat(1_500_000)));

        assertThatThrownBy(() -> ConfigRequests.publication(KEY, request, request, "", new Author("", "::1")))
                .hasMessageContaining("10500000 bytes with the escapes");
    }

    @Test
    void aLongNameIsReadAndNotRemembered() {
        String name = "k".repeat(10_000);
        Supplier<String> read = () -> json("{'metadata':{'" + name + "':'v'}}")
                .strings("metadata")
                .keySet()
                .iterator()
                .next();

        assertThat(read.get()).isEqualTo(name).isNotSameAs(read.get());
    }
}
