package dev.blockferry;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.blockferry");
    private static final String[] CORE = packages("error", "rows", "source", "destination", "engine", "audit");
    private static final String[] CONNECTORS =
            packages("storage", "columnar", "amp", "ampadmin", "parquet", "flight", "postgres", "snowflake");
    private static final String[] CONTROL_PLANE = packages("app", "secret", "catalog", "job", "worker", "api", "demo");

    private static String[] packages(String... names) {
        return Stream.of(names).map(name -> "dev.blockferry." + name + "..").toArray(String[]::new);
    }

    @Test
    void theEngineKnowsNothingOfSpringHttpOrSql() {
        forbid(CORE, "org.springframework..", "jakarta..", "java.net..", "java.sql..");
    }

    @Test
    void dependenciesPointInward() {
        forbid(CORE, CONNECTORS);
        forbid(CORE, CONTROL_PLANE);
        forbid(CONNECTORS, CONTROL_PLANE);
        forbid(CONNECTORS, packages("engine", "audit"));
        forbid(CONNECTORS, "org.springframework..");
    }

    @Test
    void theCommandLineIsOnlyAClientOfTheApi() {
        forbid(packages("cli"), CONTROL_PLANE);
        forbid(packages("cli"), "org.springframework..");
    }

    @Test
    void capabilitiesFormNoCycle() {
        slices().matching("dev.blockferry.(*)..").should().beFreeOfCycles().check(PRODUCT);
    }

    private static void forbid(String[] from, String... to) {
        noClasses()
                .that()
                .resideInAnyPackage(from)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(to)
                .check(PRODUCT);
    }
}
