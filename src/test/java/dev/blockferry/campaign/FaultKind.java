package dev.blockferry.campaign;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;

enum FaultKind {
    KILL_WORKER("kill -9 of a worker", 2),
    FREEZE_WORKER("SIGSTOP of a worker", 3),
    TERMINATE_WORKER("SIGTERM to a worker", 1),
    CUT_BEFORE_COMMIT("connection cut before COMMIT", 6),
    CUT_AFTER_COMMIT("connection cut after COMMIT", 6),
    CUT_WAREHOUSE("all warehouse connections cut", 2),
    CUT_CONTROL("all control connections cut", 2),
    RESTART_WAREHOUSE("warehouse restarted", 1),
    CRASH_WAREHOUSE("kill -9 of the warehouse", 1),
    CRASH_CONTROL("kill -9 of the control database", 1);

    private final String label;
    private final int weight;

    FaultKind(String label, int weight) {
        this.label = label;
        this.weight = weight;
    }

    /** Every kind once, then shuffled decks in which each comes as often as its weight says. */
    static List<FaultKind> deal(int count, RandomGenerator random) {
        List<FaultKind> faults = new ArrayList<>(List.of(values()));
        Collections.shuffle(faults, random);
        while (faults.size() < count) {
            List<FaultKind> deck = new ArrayList<>();
            for (FaultKind kind : values()) {
                deck.addAll(Collections.nCopies(kind.weight, kind));
            }
            Collections.shuffle(deck, random);
            faults.addAll(deck);
        }
        return faults.subList(0, count);
    }

    @Override
    public String toString() {
        return label;
    }
}
