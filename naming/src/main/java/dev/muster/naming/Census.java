package dev.muster.naming;

/** What the whole cluster holds, as this node sees it. An instance that two connections register counts twice. */
public record Census(
        int services,
        int healthyEphemeral,
        int unhealthyEphemeral,
        int healthyPersistent,
        int unhealthyPersistent,
        int overrides) {

    public int instances() {
        return healthyEphemeral + unhealthyEphemeral + healthyPersistent + unhealthyPersistent;
    }
}
