package dev.waybill.home;

/**
 * Where something was written: a file, an environment variable or the command line.
 *
 * @param line 0 if there is none to point at
 */
record Provenance(String place, int line) {
    static Provenance of(String place) {
        return new Provenance(place, 0);
    }

    @Override
    public String toString() {
        return line == 0 ? place : place + ":" + line;
    }
}
