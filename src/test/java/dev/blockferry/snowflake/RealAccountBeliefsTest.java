package dev.blockferry.snowflake;

class RealAccountBeliefsTest extends AccountBeliefs {
    @Override
    TestAccount account() {
        return TestAccount.real();
    }
}
