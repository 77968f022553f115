package dev.muster.access.rights;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.access.Resource;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResourcePatternTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dev:*:*                              | CONFIG  | dev    | G   | a                  | true
            dev:*:*                              | SERVICE | dev    | G   | a                  | true
            dev:*:*                              | CONFIG  | dev2   | G   | a                  | false
            :*:*                                 | CONFIG  | public | G   | a                  | true
            :*:*                                 | CONFIG  | dev    | G   | a                  | false
            public:*:*                           | LOCK    | public | G   | a                  | true
            *                                    | CONFIG  | dev    | G   | a                  | true
            dev*                                 | CONFIG  | dev2   | G   | a                  | true
            dev:*                                | SERVICE | dev    | G   | a                  | true
            dev:G*                               | SERVICE | dev    | H   | a                  | false
            dev:G:config/*                       | CONFIG  | dev    | G   | a                  | true
            dev:G:config/*                       | SERVICE | dev    | G   | a                  | false
            dev:G:*/a                            | SERVICE | dev    | G   | a                  | true
            dev:*:config/*.yaml                  | CONFIG  | dev    | G   | a.yaml             | true
            dev:*:config/*.yaml                  | CONFIG  | dev    | G   | axyaml             | false
            dev:A:B:config/x:y                   | CONFIG  | dev    | A:B | x:y                | true
            dev:*:naming/providers:a.B:*         | SERVICE | dev    | G   | providers:a.B:1.0: | true
            dev:A:*                              | CONFIG  | dev    | A:B | x                  | false
            *:G:*                                | CONFIG  | dev    | H   | x:G:y              | false
            dev:*:config/a                       | SERVICE | dev    | G   | x:config/a         | false
            dev:G:config/a                       | CONFIG  | dev    | g   | a                  | false
            """)
    void eachPartIsMatchedByItself(
            String pattern, Resource.Kind kind, String namespace, String group, String name, boolean expected) {
        assertThat(ResourcePattern.parse(pattern).matches(new Resource(kind, namespace, group, name)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "dev", "dev:G", "console/users", "console/*", "dev:G:app.yaml", "dev:G:app*", "a/b:*:*"})
    void whatCanMatchNothingIsNoPattern(String text) {
        assertThat(ResourcePattern.parse(text)).isNull();
    }

    @Property(tries = 3000, seed = "7")
    void aGlobAgreesWithTheRegularExpressionThatNacosMakesOfIt(
            @ForAll @Chars({'a', 'b', '*'}) @StringLength(max = 6) String pattern,
            @ForAll @Chars({'a', 'b'}) @StringLength(max = 6) String text) {
        assertThat(new Glob(pattern).matches(text)).isEqualTo(text.matches(pattern.replace("*", ".*")));
    }
}
