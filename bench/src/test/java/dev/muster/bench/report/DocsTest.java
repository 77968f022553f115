package dev.muster.bench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.muster.bench.measure.Effort;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Suite;
import dev.muster.bench.measure.Unit;
import dev.muster.bench.servers.Node;
import dev.muster.bench.servers.Side;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

class DocsTest {
    private static final Side PEER = new Named("Peer");
    private static final Side TUNED = new Named("a tuned peer");
    private static final Side RAFT = new Named("Raft");
    private static final Side ZAB = new Named("ZAB");
    private static final Row PUT =
            row("put", Metric.throughput("Put <a|b> & $1").target(2));
    private static final Row GET = row("get", Metric.of("Get", Unit.MILLIS));
    private static final Suite SUITE =
            new Suite("calls", "Calls", 1, List.of(PEER, TUNED), List.of(RAFT, ZAB), List.of(PUT, GET));
    private static final String PAGE = "Before\n<!-- bench:calls -->\nold\n<!-- /bench:calls -->\nAfter\n";

    @TempDir
    Path root;

    private Path page;
    private Path file;
    private Docs docs;

    private record Named(String name) implements Side {
        @Override
        public ProcessBuilder install(Node node, List<Node> all) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void checkServing(List<Node> all) {}
    }

    private static Row row(String id, Metric metric) {
        return Row.of(id, Effort.of(20, 3), metric, (servers, timing) -> Sample.FAILED);
    }

    @BeforeEach
    void makeCheckout() throws IOException {
        page = Files.writeString(Files.createDirectory(root.resolve("docs")).resolve("performance.md"), PAGE);
        file = Files.createFile(Files.createDirectory(root.resolve("bench")).resolve("results.tsv"));
        docs = new Docs(root, List.of(SUITE));
    }

    private void save(Row row, Side side, Sample sample) throws IOException {
        var results = new Results();
        results.put(row, row.metrics().get(0), side, sample, row.effort());
        docs.save(results);
    }

    @Test
    void aLaterRunReplacesOnlyWhatItsSideDidInItsRow() throws IOException {
        save(PUT, PEER, Sample.of(1));
        save(row("get", Metric.of("An old title", Unit.MILLIS)), PEER, Sample.of(2));
        save(PUT, RAFT, new Sample(12_345_678.9, 0.25, 4, false));
        save(PUT, PEER, Sample.of(1000));
        save(GET, PEER, Sample.FAILED);
        assertThat(Files.readAllLines(file))
                .containsExactly(
                        "row\tfigure\tside\tmedian\tbeside\twarm\tfailures\trounds\twarm cap\tseconds",
                        "put\tPut <a|b> & $1\tPeer\t1000\t-\tyes\t0\t3\t20\t3",
                        "put\tPut <a|b> & $1\tRaft\t12345680\t0.25\tno\t4\t3\t20\t3",
                        "get\tGet\tPeer\t-\t-\tyes\t1\t3\t20\t3");
        assertThat(docs.results().covers(PUT, List.of(PEER, RAFT))).isTrue();
        assertThat(docs.results().covers(PUT, List.of(PEER, ZAB))).isFalse();
        assertThat(docs.results().covers(GET, List.of(PEER))).isFalse();
    }

    @Test
    void resultsReadAlikeAsAnEditorSavesThem() throws IOException {
        save(PUT, PEER, Sample.of(1.5, 2));
        String clean = Files.readString(file);
        Files.writeString(file, "\uFEFF" + clean.replace("\n", " \r\n\r\n"));
        assertThat(docs.results().text()).isEqualTo(clean);
    }

    @Test
    void aDamagedResultIsNamedAndKept() throws IOException {
        String damaged = "\nput\tPut\tPeer\t1\n";
        Files.writeString(file, damaged);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> save(GET, PEER, Sample.of(1)))
                .withMessageContaining("results.tsv: line 2");
        assertThat(file).hasContent(damaged);
    }

    @Test
    void theTableReplacesWhatIsBetweenItsMarkers() throws IOException {
        save(PUT, PEER, new Sample(1000, 80, 0, false));
        save(PUT, TUNED, Sample.of(3000));
        save(PUT, RAFT, Sample.of(1500));
        save(PUT, ZAB, Sample.of(2400));
        save(GET, RAFT, new Sample(2, Double.NaN, 7, true));
        docs.render();
        docs.render();
        assertThat(Files.readString(page)).isEqualTo("""
                Before
                <!-- bench:calls -->

                | Row | Peer | Raft | ZAB | Ratio | Target |
                |---|---|---|---|---|---|
                | Put <a\\|b> & $1 | 1,000/s* (CPU 80.0 µs) | 1,500/s | 2,400/s | 1.5x; 2.4x | 2x, missed by Raft |
                | The same, against a tuned peer | 3,000/s | 1,500/s | 2,400/s | 0.50x; 0.80x |  |
                | Get |  | 2.0 ms, 7 failed |  | - |  |

                `--rows calls`. Rounds: 3, of 3 s; caps on warm-ups: 20 s.

                <!-- /bench:calls -->
                After
                """);
    }

    @Test
    void aPageKeepsItsLineEnds() throws IOException {
        Files.writeString(page, PAGE.replace("\n", "\r\n"));
        docs.render();
        assertThat(Files.readString(page)).contains("has not been run").doesNotContainPattern("[^\r]\n");
    }

    @ParameterizedTest
    @CsvSource({
        "no markers, <!-- bench:calls --> is missing",
        "<!-- bench:calls -->, <!-- /bench:calls --> is missing",
        "<!-- /bench:calls --><!-- bench:calls -->, must be the next marker",
        "<!-- bench:calls --><!-- bench:other --><!-- /bench:calls -->, must be the next marker",
        "<!-- bench:calls --><!-- bench:calls --><!-- /bench:calls -->, more than once"
    })
    void aDamagedPageIsNamedAndKept(String damaged, String problem) throws IOException {
        Files.writeString(page, damaged);
        assertThatIllegalArgumentException()
                .isThrownBy(docs::render)
                .withMessageContainingAll("performance.md", problem);
        assertThat(page).hasContent(damaged);
    }

    @Test
    void barsRunFromOneOnALogScale() throws Exception {
        save(PUT, PEER, Sample.of(100));
        save(PUT, RAFT, Sample.of(400));
        save(GET, PEER, Sample.of(1));
        save(GET, RAFT, Sample.of(2));
        docs.render();
        var chart = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(root.resolve("docs/performance.svg").toFile());
        assertThat(chart.getDocumentElement().getTextContent()).contains("Put <a|b> & $1", "4.0x", "0.50x");
        NodeList shapes = chart.getElementsByTagName("rect");
        List<Element> last = IntStream.range(shapes.getLength() - 3, shapes.getLength())
                .mapToObj(i -> (Element) shapes.item(i))
                .toList();
        Element fourfold = last.get(0);
        Element twofoldTarget = last.get(1);
        Element half = last.get(2);
        double one = number(fourfold, "x");
        double doubling = number(fourfold, "width") / 2;
        assertThat(number(twofoldTarget, "x") + 1).isCloseTo(one + doubling, within(0.2));
        assertThat(number(half, "x")).isCloseTo(one - doubling, within(0.2));
        assertThat(number(half, "width")).isCloseTo(doubling, within(0.2));
    }

    private static double number(Element shape, String attribute) {
        return Double.parseDouble(shape.getAttribute(attribute));
    }
}
