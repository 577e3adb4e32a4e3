package dev.blockferry.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Needs target/blockferry.jar, so it is no part of {@code verify}. */
class LauncherCheck {
    @TempDir
    Path folder;

    private Path launcher;

    @BeforeEach
    void install() throws Exception {
        Path home = Files.createDirectory(folder.resolve("my tools"));
        launcher =
                Files.copy(Path.of("bin/blockferry"), home.resolve("blockferry"), StandardCopyOption.COPY_ATTRIBUTES);
    }

    @Test
    void itRunsThroughALinkOutsideTheCheckoutAndPassesOverAnOlderJava() throws Exception {
        Files.createSymbolicLink(launcher.resolveSibling("blockferry.jar"), Program.inProject("target/blockferry.jar"));
        Path link = Files.createSymbolicLink(folder.resolve("link"), launcher);
        Path older = Files.createDirectories(folder.resolve("java17/bin")).getParent();
        Files.writeString(older.resolve("release"), "JAVA_VERSION=\"17.0.15\"\n");
        Files.createSymbolicLink(older.resolve("bin/java"), Path.of("/usr/bin/false"));
        Map<String, String> environment = Map.of(
                "JAVA_HOME", older.toString(),
                "PATH", System.getProperty("java.home") + "/bin:" + System.getenv("PATH"),
                "XDG_CACHE_HOME", folder.resolve("cache").toString());

        for (int run = 0; run < 2; run++) {
            assertThat(Program.start(folder, environment, link, "--version").exits(0))
                    .matches("blockferry \\d+\\.\\d+\\.\\d+\\S*\n");
        }
        assertThat(folder.resolve("cache/blockferry")).isDirectoryRecursivelyContaining("glob:**/ready");
        Files.writeString(folder.resolve("provider.toml"), "kind = postgres");
        assertThat(Program.start(folder, environment, link, "provider", "register", "p", "provider.toml")
                        .exits(2))
                .contains("not valid TOML at line 1");
        assertThat(Program.start(folder, environment, link, "dataset", "inspect", "two words")
                        .exits(2))
                .contains("'two words'");
    }

    @Test
    void aMissingJarIsExplained() throws Exception {
        assertThat(Program.start(folder, Map.of(), launcher, "--version").exits(127))
                .contains("BLOCKFERRY_JAR");
    }

    @Test
    void theLauncherAndTheImageUseTheJvmFlagsOfTheBuild() throws Exception {
        String[] flags =
                Files.readString(Path.of("pom.xml")).split("</?jvm\\.flags>")[1].split(" ");

        assertThat(Files.readString(launcher)).contains(flags);
        assertThat(Files.readString(Path.of("Dockerfile"))).contains(flags);
    }
}
