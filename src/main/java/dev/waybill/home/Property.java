package dev.waybill.home;

/** One name and value as someone wrote them. The value may be a secret. */
record Property(String name, String value, Provenance origin) {
    Property named(String other) {
        return new Property(other, value, origin);
    }

    @Override
    public String toString() {
        return name + " at " + origin;
    }
}
