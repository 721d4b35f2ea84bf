#include <thread>
#include "tests/server/rpc/raw_client.h"
#include "tests/support/certificates.h"

namespace hindsight {
namespace {

absl::Status TryToPlay(const ServerProcess& server, const std::string& settings) {
  const sdk::Client client = ClientOf("addresses: ['" + server.address() + "'], " + settings);
  return client.Open(FromYaml<v1::MatchSetup>("ruleset: {}"))->WaitReady(kPatience).status();
}

TEST(Security, ListeningBeyondLoopbackWithNoAuthenticationNeedsAFlag) {
  Process server({HINDSIGHT_PROGRAM, "serve", "--listen", "0.0.0.0:0", "--metrics-listen", ""});
  EXPECT_EQ(server.Wait(), 1);
  EXPECT_THAT(server.output(), testing::HasSubstr("--allow-unauthenticated"));
}

TEST(Security, TokensRotateAndAreNeverLogged) {
  const ScratchFolder folder;
  const ServerProcess server(
      {"--token-file",
       folder.Write("tokens", "\xEF\xBB\xBF# two at once\r\nold-secret\r\n new-secret \r\n")});
  EXPECT_OK(TryToPlay(server, "bearer_token: old-secret"));
  EXPECT_OK(TryToPlay(server, "bearer_token: new-secret"));
  for (const std::string wrong : {"''", "old-secre", "old-secretold-secret", "'# two at once'"}) {
    EXPECT_THAT(TryToPlay(server, "bearer_token: " + wrong),
                Fails(absl::StatusCode::kUnauthenticated, "token"));
  }
  EXPECT_THAT(CallSimulate(server.address(), {}),
              Fails(absl::StatusCode::kUnauthenticated, "token"));
  folder.Write("tokens", "new-secret\n");
  EXPECT_TRUE(Eventually([&] { return !TryToPlay(server, "bearer_token: old-secret").ok(); }));
  EXPECT_OK(TryToPlay(server, "bearer_token: new-secret"));
  EXPECT_TRUE(IsServing(server.address()));
  EXPECT_THAT(server.output(), testing::Not(testing::HasSubstr("secre")));
}

TEST(Security, MutualTlsAdmitsOnlyKnownClientsAndPicksUpANewCertificate) {
  const ScratchFolder folder;
  for (const char* name : {"server", "renewed", "game", "stranger"}) MakeCertificate(folder, name);
  std::filesystem::copy(folder / "renewed.pem", folder / "renewed-root.pem");
  const ServerProcess server({"--tls-cert", folder / "server.pem", "--tls-key",
                              folder / "server.key", "--tls-client-ca", folder / "game.pem",
                              "--health-listen", "127.0.0.1:0", "--content", kSampleContent});
  const auto tls = [&](const std::string& root, const std::string& identity) {
    return absl::StrCat("tls: {ca_file: ", folder / root, ".pem, cert_file: ", folder / identity,
                        ".pem, key_file: ", folder / identity, ".key}");
  };
  const std::string briefly = ", give_up_ms: 300, silence_timeout_ms: 300";
  EXPECT_OK(TryToPlay(server, tls("server", "game")));
  EXPECT_FALSE(TryToPlay(server, tls("server", "stranger") + briefly).ok());
  EXPECT_FALSE(TryToPlay(server, tls("stranger", "game") + briefly).ok());
  EXPECT_FALSE(TryToPlay(server, "bearer_token: ''" + briefly).ok());
  EXPECT_TRUE(IsServing(server.Logged("health")));
  Process load({HINDSIGHT_PROGRAM, "load", "--address", server.address(), "--matches", "2",
                "--seconds", "0.25", "--json", "--tls-ca", folder / "server.pem", "--tls-cert",
                folder / "game.pem", "--tls-key", folder / "game.key"});
  EXPECT_EQ(load.Wait(), 0);
  EXPECT_THAT(load.output(), testing::HasSubstr("\"frames\": 32,"));

  std::filesystem::rename(folder / "renewed.key", folder / "server.key");
  std::filesystem::rename(folder / "renewed.pem", folder / "server.pem");
  EXPECT_OK(TryToPlay(server, tls("renewed-root", "game")));
}

TEST(Security, AKeyThatDoesNotMatchStopsAStartAndSpoilsNoRenewal) {
  const ScratchFolder folder;
  for (const char* name : {"server", "renewed"}) MakeCertificate(folder, name);
  Process mismatched({HINDSIGHT_PROGRAM, "serve", "--listen", "127.0.0.1:0", "--metrics-listen", "",
                      "--tls-cert", folder / "server.pem", "--tls-key", folder / "renewed.key"});
  EXPECT_EQ(mismatched.Wait(), 1);
  EXPECT_THAT(mismatched.output(), testing::HasSubstr("is not the key of the first certificate"));

  std::filesystem::copy(folder / "server.pem", folder / "old-root.pem");
  const ServerProcess server(
      {"--tls-cert", folder / "server.pem", "--tls-key", folder / "server.key"});
  std::filesystem::rename(folder / "renewed.pem", folder / "server.pem");
  EXPECT_TRUE(Eventually([&] { return server.Metric("hindsight_content_broken_files") == 1; }));
  EXPECT_TRUE(Eventually([&] { return absl::StrContains(server.output(), "tls_not_reloaded"); }));
  EXPECT_OK(TryToPlay(server, "tls: {ca_file: " + folder / "old-root.pem" + "}"));
  std::filesystem::rename(folder / "renewed.key", folder / "server.key");
  EXPECT_OK(TryToPlay(server, "tls: {ca_file: " + folder / "server.pem" + "}"));
}

TEST(Security, ARenewalThatIsExpiredOrWeakDoesNotReplaceAGoodCertificate) {
  const ScratchFolder folder;
  MakeCertificate(folder, "root");
  MakeCertificate(folder, "server", {.issuer = "root"});
  const ServerProcess server(
      {"--tls-cert", folder / "server.pem", "--tls-key", folder / "server.key"});
  const std::pair<CertificatePlan, std::string> renewals[] = {
      {{.issuer = "root", .days = -1}, "has expired"},
      {{.issuer = "root", .digest = "sha1"}, "md too weak"},
      {{.issuer = "root", .key = "rsa:1024"}, "key too small"}};
  for (const auto& [plan, cause] : renewals) {
    MakeCertificate(folder, "server", plan);
    const std::string wanted = cause;
    ASSERT_TRUE(Eventually([&] { return absl::StrContains(server.output(), wanted); }))
        << server.output();
    EXPECT_EQ(server.Metric("hindsight_content_broken_files"), 1);
    // gRPC looks at its files once a second.
    std::this_thread::sleep_for(std::chrono::milliseconds(1200));
    EXPECT_OK(TryToPlay(server, "tls: {ca_file: " + folder / "root.pem" + "}"));
  }
  MakeCertificate(folder, "server", {.issuer = "root"});
  EXPECT_TRUE(Eventually([&] { return server.Metric("hindsight_content_broken_files") == 0; }));
}

TEST(Security, ATokenFileIsLoggedEachTimeThatItBreaks) {
  const ScratchFolder folder;
  const ServerProcess server({"--token-file", folder.Write("tokens", "secret")});
  for (const std::string text : {"", "secret", ""}) {
    folder.Write("tokens", text);
    ASSERT_TRUE(Eventually(
        [&] { return server.Metric("hindsight_content_broken_files") == (text.empty() ? 1 : 0); }));
  }
  EXPECT_TRUE(Eventually([&] {
    return testing::Value(server.output(),
                          testing::ContainsRegex("tokens_not_reloaded.*tokens_not_reloaded"));
  }));
}

}  // namespace
}  // namespace hindsight
