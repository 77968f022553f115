package dev.muster.config;

/** What a publisher says about a config beside its content. An attribute that was not given is empty. */
public record Attributes(
        String type,
        String appName,
        String description,
        String tags,
        String use,
        String effect,
        String schema,
        String encryptedDataKey) {

    /** A gray variant has only these. Its type is that of the formal version. */
    public static Attributes ofVariant(String appName, String encryptedDataKey) {
        return new Attributes("", appName, "", "", "", "", "", encryptedDataKey);
    }

    /** These attributes as they stand once published over {@code old}: the application and tags stay unless given. */
    public Attributes over(Attributes old) {
        Attributes merged = withLabels(appName.isEmpty() ? old.appName : appName, tags.isEmpty() ? old.tags : tags);
        return merged.equals(old) ? old : merged;
    }

    public Attributes withLabels(String newAppName, String newTags) {
        return new Attributes(type, newAppName, description, newTags, use, effect, schema, encryptedDataKey);
    }

    public Attributes withEncryptedDataKey(String key) {
        return new Attributes(type, appName, description, tags, use, effect, schema, key);
    }

    public int length() {
        return type.length()
                + appName.length()
                + description.length()
                + tags.length()
                + use.length()
                + effect.length()
                + schema.length()
                + encryptedDataKey.length();
    }
}
