package dev.muster.consensus.store;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Stored data cannot be used. The message is one line for the operator, and ends with the remedy. */
public final class StorageException extends IOException {
    private static final long serialVersionUID = 1;

    private final String problem;

    public StorageException(String problem, String remedy) {
        super(problem + ". " + remedy);
        this.problem = problem;
    }

    /** The message without its remedy, which is meant for a node's own files. */
    public String problem() {
        return problem;
    }

    public static StorageException damaged(Object file, String how) {
        return new StorageException(
                file + " is damaged: " + how,
                "Restore a backup; or, if the rest of a cluster is"
                        + " running, empty this node's data folder so that it copies the data from them");
    }

    public static StorageException newer(Object file, String what) {
        return new StorageException(
                file + " was written by a newer release of Muster (" + what + ")", "Run that release or a later one");
    }

    /** The JDK leaves the cause out of some messages. */
    public static String describe(Throwable failure) {
        if (failure instanceof AccessDeniedException) return failure.getMessage() + ": permission denied";
        if (failure instanceof NoSuchFileException) return failure.getMessage() + ": no such file";
        if (failure instanceof FileAlreadyExistsException) return failure.getMessage() + ": a file is in the way";
        return failure instanceof IOException && failure.getMessage() != null
                ? failure.getMessage()
                : failure.toString();
    }
}
