package dev.muster.acceptance.history;

import java.util.Arrays;
import java.util.List;

/**
 * Histories as text. A line is {@code START-END [KEY:]COMMAND -> ANSWER [REPLICA [fresh|local]]}, in seconds. A read is
 * linearizable unless it says otherwise.
 */
final class Script {
    private Script() {}

    static List<Operation<Command, String>> of(String... lines) {
        return Arrays.stream(lines).map(Script::parse).toList();
    }

    private static Operation<Command, String> parse(String line) {
        String[] halves = line.split(" -> ", -1);
        String[] call = halves[0].split("[- ]", -1);
        int colon = call[2].indexOf(':');
        Command command = switch (call[2].substring(colon + 1)) {
            case "get" -> new Command.Get();
            case "put" -> new Command.Put(call[3]);
            case "swap" -> new Command.Swap(call[3], call[4]);
            case "remove" -> new Command.Remove();
            default -> throw new IllegalArgumentException(line);
        };
        return new Operation<>(
                colon < 0 ? "k" : call[2].substring(0, colon),
                command,
                answer(command, halves[1].split(" ", -1)),
                Long.parseLong(call[0]) * 1_000_000_000,
                Long.parseLong(call[1]) * 1_000_000_000);
    }

    private static Answer<String> answer(Command command, String[] words) {
        Promise promise = command instanceof Command.Get ? Promise.LINEARIZABLE_READ : Promise.WRITE;
        if (words.length > 2) promise = words[2].equals("fresh") ? Promise.FRESH_READ : Promise.LOCAL_READ;
        String replica = words.length > 1 ? words[1] : "n1";
        return switch (words[0]) {
            case "failed" -> new Answer.Failed<>("refused");
            case "unknown" -> new Answer.Unknown<>("no reply");
            case "absent" -> new Answer.Ok<>(Register.ABSENT, promise, replica);
            default -> new Answer.Ok<>(words[0], promise, replica);
        };
    }
}
