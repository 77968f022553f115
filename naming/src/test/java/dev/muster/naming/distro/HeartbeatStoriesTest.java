package dev.muster.naming.distro;

import org.junit.jupiter.api.Test;

class HeartbeatStoriesTest {
    @Test
    void silenceMakesUnhealthyAtFifteenSecondsAndRemovesAtThirty() {
        new Script(1).play("""
                http n1 a1
                advance 14.9s
                expect all a1
                advance 0.3s
                expect all a1!
                beats n1 a
                silent a
                expect all a1
                advance 29.8s
                expect all a1!
                advance 0.4s
                expect all
                beats n1 a
                expect all
                """);
    }

    @Test
    void anInstanceRegisteredUnhealthyIsHealthyOnceItBeats() {
        new Script(3).play("""
                http n1 a1!
                advance 3s
                expect all a1!
                beats n2 a
                expect all a1
                """);
    }

    @Test
    void aPausedNodeWaitsForOneMoreHeartbeat() {
        new Script(1).play("""
                http n1 a1
                http n1 b1
                pause n1 1m
                advance 64s
                expect all a1 b1
                beats n1 a
                advance 3s
                expect all a1
                """);
    }

    @Test
    void anInstanceOutlivesEveryNodeInTurn() {
        new Script(3).play("""
                http n1 a1
                keep a
                beats n2 a
                kill n1
                advance 1m
                start n1
                advance 1s
                beats n1 a
                kill n2
                advance 1m
                start n2
                advance 1s
                kill n3
                advance 1m
                expect all a1
                """);
    }

    @Test
    void aWriteIsTakenWhenTheResponsibleNodeDoesNotAnswer() {
        new Script(3).play("""
                isolate n1
                isolate n2
                http n1 a1
                http n2 b1
                http n3 c1
                advance 1.3s
                expect n1 a1
                expect n2 b1
                expect n3 c1
                heal
                advance 1.3s
                expect all a1 b1 c1
                """);
    }

    @Test
    void aFastClockBringsBackNeitherAStoppedInstanceNorAnOldWeight() {
        new Script(3).play("""
                skew n3 10m
                http n3 a1
                http n3 b1
                beats n1 a
                beats n1 b
                isolate n3
                advance 5s
                http n3 b2
                advance 1s
                http n1 b3
                advance 4m
                silent a
                delete n1 a
                heal
                keep b
                advance 0.3s
                expect all b3
                """);
    }

    @Test
    void theLaterOfTwoWritesThatNeverMetWinsWhateverTheClocksSay() {
        new Script(2).play("""
                isolate n1
                advance 4s
                skew n1 10m
                http n1 a1
                http n2 b1
                advance 0.1s
                http n2 a2
                http n1 b2
                heal
                advance 0.3s
                expect all a2 b2
                """);
    }

    @Test
    void aDeregistrationBeatsAnEarlierWriteThatItNeverSaw() {
        new Script(2).play("""
                isolate n1
                advance 4s
                skew n1 10m
                http n1 a1
                delete n2 a
                heal
                advance 0.3s
                expect all
                http n1 a2
                expect all a2
                """);
    }

    @Test
    void expiryOnOneSideNeitherBeatsHeartbeatsOnTheOtherNorForgetsTheWeight() {
        new Script(2).play("""
                http n1 a1
                beats n2 a
                isolate n1
                advance 4s
                http n1 a2
                advance 4m
                expect n1
                expect n2 a1
                heal
                advance 0.3s
                expect all a2
                """);
    }

    @Test
    void aPausedNodeDoesNotReviveWhatExpiredMeanwhile() {
        new Script(3).play("""
                http n1 a1
                pause n3 2m
                advance 121s
                expect n1
                expect n2
                advance 6s
                expect all
                """);
    }

    @Test
    void heartbeatsGetRoundABrokenLink() {
        new Script(3).play("""
                http n1 a1
                beats n1 a
                keep a
                cut n1 n3
                advance 4m
                expect all a1
                """);
    }
}
