package dev.muster.server.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cluster.PeerSecret;
import org.junit.jupiter.api.Test;

class ChallengesTest {
    private static final PeerSecret SECRET = new PeerSecret("key", "value");
    private static final String URI = "/muster/api/remove?node=a";

    private final Challenges challenges = new Challenges(SECRET);

    @Test
    void aProofCountsOnce() {
        String challenge = challenges.issue();
        String proof = Challenges.proof(SECRET, challenge, URI);

        assertThat(challenges.accepts(challenge, proof, URI)).isTrue();
        assertThat(challenges.accepts(challenge, proof, URI)).isFalse();
    }

    @Test
    void strangersCannotPushOutAChallenge() {
        String challenge = challenges.issue();
        for (int i = 0; i < 10_000; i++) challenges.issue();

        assertThat(challenges.accepts(challenge, Challenges.proof(SECRET, challenge, URI), URI))
                .isTrue();
    }

    @Test
    void aProofNeedsTheSecretTheSameRequestAndAChallengeThatWasIssued() {
        String first = challenges.issue();
        String second = challenges.issue();

        assertThat(challenges.accepts(first, Challenges.proof(new PeerSecret("key", "other"), first, URI), URI))
                .isFalse();
        assertThat(challenges.accepts(second, Challenges.proof(SECRET, second, URI), "/muster/api/remove?node=b"))
                .isFalse();
        assertThat(challenges.accepts("made-up", Challenges.proof(SECRET, "made-up", URI), URI))
                .isFalse();
        assertThat(challenges.accepts(null, null, URI)).isFalse();
    }
}
