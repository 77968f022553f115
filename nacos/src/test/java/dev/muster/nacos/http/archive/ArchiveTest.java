package dev.muster.nacos.http.archive;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.muster.nacos.wire.Refusal;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ArchiveTest {
    private static final Unzipper LIMITS = new Unzipper(100, 1 << 20);
    private static final String METADATA = """
            metadata:
            - appName: ''
              dataId: 1.10
              desc: 订单
              group: G
              type: yaml
            """;
    private static final Item LISTED = item("G", "1.10", Map.of("appName", "", "desc", "订单", "type", "yaml"));

    @Property(seed = "1", tries = 200)
    void whatIsExportedIsImportedUnchanged(@ForAll("items") List<Item> items) {
        assertThat(Archive.read(Format.CURRENT.zip(items), LIMITS)).isEqualTo(new Archive(items, List.of()));
    }

    @Provide
    Arbitrary<List<Item>> items() {
        Arbitrary<String> names = Arbitraries.oneOf(
                Arbitraries.strings().withChars("aB1-_:.").ofMinLength(1).ofMaxLength(6),
                Arbitraries.of("null", "true", "1.10", ".metadata.yml", ".DS_Store", "__MACOSX"));
        Arbitrary<String> texts = Arbitraries.of(
                        "a",
                        " ",
                        "\n",
                        "\r",
                        "\t",
                        "\0",
                        "\u0085",
                        "\u2028",
                        "\uFEFF",
                        "'",
                        "\"",
                        "\\",
                        "#",
                        ": ",
                        "中",
                        "😀".repeat(300),
                        "null",
                        "~")
                .list()
                .ofMaxSize(8)
                .map(parts -> String.join("", parts));
        return Combinators.combine(names, names, texts, Arbitraries.maps(Arbitraries.of("desc", "appName"), texts))
                .as((group, dataId, content, attributes) ->
                        new Item(group, dataId, ByteString.copyFromUtf8(content), attributes))
                .list()
                .uniqueElements(Item::path)
                .ofMaxSize(6);
    }

    @Test
    void theOldFormatKeepsTheApplication() {
        List<Item> items = List.of(item("a.b", "c.d.yaml", Map.of("appName", "x=y")), item("G", "plain", Map.of()));

        ByteString zip = Format.OLD.zip(items);

        assertThat(LIMITS.files(zip).get(2))
                .isEqualTo(new Unzipper.File(".meta.yml", ByteString.copyFromUtf8("a.b.c.d~yaml.app=x=y\r\n")));
        assertThat(Archive.read(zip, LIMITS).items()).isEqualTo(items);
    }

    @Test
    void anExportRepackedOnAMacGivesItsRealEntries() throws IOException {
        Archive archive = read(
                "export 2/", "",
                "export 2/.DS_Store", "x",
                "__MACOSX/export 2/._.metadata.yml", "x",
                "export 2/G/1.10", "x",
                "export 2/G/1.10 copy", "x",
                "export 2/notes.txt", "x",
                "export 2/.metadata.yml", METADATA + "- {group: G, dataId: deleted}");

        assertThat(archive.items()).containsExactly(LISTED);
        assertThat(archive.ignored())
                .extracting(Archive.Ignored::name)
                .containsExactly(
                        "export 2/.DS_Store",
                        "__MACOSX/export 2/._.metadata.yml",
                        "export 2/G/1.10 copy",
                        "export 2/notes.txt",
                        "export 2/G/deleted");
    }

    @Test
    void anExportRepackedOnWindowsGivesItsRealEntries() throws IOException {
        String edited = METADATA.replace("\n", "\r\n") + "\r\n";
        for (byte[] metadata : List.of(("\uFEFF" + edited).getBytes(UTF_8), edited.getBytes(UTF_16))) {
            ByteString zip =
                    zip(Charset.forName("GBK"), "配置\\G\\", "", "配置\\G\\1.10", "x", "配置\\.metadata.yml", metadata);

            assertThat(Archive.read(zip, LIMITS)).isEqualTo(new Archive(List.of(LISTED), List.of()));
        }
    }

    @Test
    void withNoMetadataAWrappingFolderIsToldFromAGroup() throws IOException {
        Item config = item("G", "a", Map.of());

        assertThat(read("G/a", "x", "G/Thumbs.db", "x", "G/._a", "x").items()).containsExactly(config);
        assertThat(read("./top/G/a", "x", "./top/README", "x", "__MACOSX/a", "x")
                        .items())
                .containsExactly(config);
        assertThat(read("DEFAULT_GROUP/a", "x", "DEFAULT_GROUP/old/a", "x").items())
                .containsExactly(item("DEFAULT_GROUP", "a", Map.of()));
    }

    @Test
    void badMetadataIsRefusedWithItsCause() {
        Map.of(
                        "", "must be 'metadata:'",
                        "metadata:\n- dataId: a\n", "no group or no dataId at line 2",
                        "metadata:\n- &a {group: G, dataId: a}\n- *a", "at line 3",
                        "metadata:\n- group: 'G", "not valid YAML")
                .forEach((text, cause) -> assertThatThrownBy(() -> read(".metadata.yml", text))
                        .isInstanceOf(BadArchive.class)
                        .hasMessageContaining(cause));
        assertThatThrownBy(() -> read(".metadata.yml", METADATA.getBytes("GBK")))
                .hasMessageContaining("not UTF-8");
        assertThatThrownBy(() -> read("dev/.metadata.yml", METADATA, "prod/.metadata.yml", METADATA))
                .hasMessageContaining("several exports");
    }

    @Test
    void aZipThatIsCutOrDamagedAnywhereNeverGivesPartOfItself() {
        List<Item> items = List.of(item("G", "a", Map.of()), item("G", "b", Map.of()));
        ByteString whole = Format.OLD.zip(items);
        for (int at = 0; at < whole.size(); at++) {
            ByteString cut = whole.substring(0, at);
            assertThatThrownBy(() -> LIMITS.files(cut)).isInstanceOf(BadArchive.class);
            byte[] damaged = whole.toByteArray();
            damaged[at] ^= 0x40;
            try {
                assertThat(LIMITS.files(ByteString.copyFrom(damaged)))
                        .extracting(file -> file.content().toStringUtf8())
                        .containsExactly("x", "x");
            } catch (BadArchive refused) {
                assertThat(refused.kind).isEqualTo(BadArchive.Kind.UNREADABLE);
            }
        }
    }

    @Test
    void sizeAndCountAreBounded() {
        assertThatThrownBy(() -> read("G/a", new byte[600_000], "folder/", new byte[600_000]))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("more than 1048576 bytes");
        assertThatThrownBy(() -> Archive.read(Format.OLD.zip(many(101)), LIMITS))
                .hasMessageContaining("more than 100 entries");
    }

    @Test
    void moreEntriesThanAPlainZipCanCountAreRead() {
        assertThat(new Unzipper(70_000, 1 << 24).files(Format.OLD.zip(many(66_000))))
                .hasSize(66_000);
    }

    private static List<Item> many(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> item("G", "c" + i, Map.of()))
                .toList();
    }

    private static Item item(String group, String dataId, Map<String, String> attributes) {
        return new Item(group, dataId, ByteString.copyFromUtf8("x"), attributes);
    }

    private static Archive read(Object... namesAndContents) throws IOException {
        return Archive.read(zip(UTF_8, namesAndContents), LIMITS);
    }

    private static ByteString zip(Charset names, Object... namesAndContents) throws IOException {
        ByteString.Output bytes = ByteString.newOutput();
        try (ZipOutputStream zip = new ZipOutputStream(bytes, names)) {
            for (int i = 0; i < namesAndContents.length; i += 2) {
                zip.putNextEntry(new ZipEntry((String) namesAndContents[i]));
                Object content = namesAndContents[i + 1];
                zip.write(content instanceof byte[] raw ? raw : ((String) content).getBytes(UTF_8));
            }
        }
        return bytes.toByteString();
    }
}
