// These run on SQLite, and on PostgreSQL when STET_TEST_STORE holds its URL: see test_postgres.py.
#include <gmock/gmock.h>

#include <thread>

#include "infra/store/history.h"
#include "infra/store/store.h"
#include "support/scratch.h"

namespace stet::store {
namespace {

struct StoredRecords : testing::Test {
  Scratch scratch;
  std::string url = environment_variable("STET_TEST_STORE").value_or("");
  Store store{scratch.path, url, {}};
  Records& records = *store.records().value();
  std::string kind = random_hex(8);

  std::vector<std::string> ids(const RecordQuery& query) {
    std::vector<std::string> found;
    for (const auto listed = records.list(query); const Record& record : listed.value()) found.push_back(record.id);
    return found;
  }
};

TEST_F(StoredRecords, ComeBackAsTheyWerePut) {
  const json::value body = json::object{{"text", std::string_view("a'; --\0 字\\", 12)}, {"n", 0.85}};
  ASSERT_TRUE(records.put({kind, "it's", "scope", body, 1234}));
  const Record found = records.get(kind, "it's").value().value();
  EXPECT_EQ(found.body, body);
  EXPECT_EQ(found.scope, "scope");
  EXPECT_EQ(found.created_ms, 1234);
  EXPECT_FALSE(records.get(kind, "other").value());
  EXPECT_THAT(records.kinds().value(), testing::Contains(kind));
}

TEST_F(StoredRecords, AreListedNewestFirstByScope) {
  ASSERT_TRUE(records.put({kind, "old", "a", {}, 9}));
  ASSERT_TRUE(records.put({kind, "mid", "b", {}, 10}));
  ASSERT_TRUE(records.put({kind, "new", "a"}));
  EXPECT_THAT(ids({kind}), testing::ElementsAre("new", "mid", "old"));
  EXPECT_THAT(ids({kind, "a"}), testing::ElementsAre("new", "old"));
  EXPECT_THAT(ids({kind, {}, 1}), testing::ElementsAre("new"));
  ASSERT_TRUE(records.expire(kind, 10));
  EXPECT_TRUE(records.remove(kind, "new").value());
  EXPECT_FALSE(records.remove(kind, "new").value());
  EXPECT_THAT(ids({kind}), testing::ElementsAre("mid"));
}

TEST_F(StoredRecords, LoseNoConcurrentUpdate) {
  const auto count_to_ten = [&] {
    Store own(scratch.path, url, {});
    for (int i = 0; i < 10; ++i) {
      EXPECT_TRUE(own.records().value()->update({kind, "n", "", 0}, [](json::value& body) -> Result<> {
        body = body.as_int64() + 1;
        return {};
      }));
    }
  };
  std::vector<std::jthread> writers(6);
  for (auto& writer : writers) writer = std::jthread(count_to_ten);
  writers.clear();
  EXPECT_EQ(records.get(kind, "n").value()->body, 60);
}

TEST_F(StoredRecords, AFailedUpdateStoresNothing) {
  EXPECT_FALSE(records.update({kind, "n"}, [](json::value&) -> Result<> { return fail(ErrorKind::Refused, "no"); }));
  EXPECT_FALSE(records.get(kind, "n").value());
}

TEST_F(StoredRecords, HistoryIsKeptForAYear) {
  constexpr std::int64_t kDayMs = std::int64_t{24} * 60 * 60 * 1000;
  ASSERT_TRUE(records.put({kind, "kept", "", {}, now_ms() - 364 * kDayMs}));
  ASSERT_TRUE(records.put({kind, "gone", "", {}, now_ms() - 366 * kDayMs}));
  ASSERT_TRUE(expire_history(records, kind));
  EXPECT_THAT(ids({kind}), testing::ElementsAre("kept"));
}

TEST(LocalRecords, FollowTheirFileWhenAnotherProcessSetsItAside) {
  const Scratch scratch;
  Store server(scratch.path / "state", {}, {});
  ASSERT_TRUE(server.records().value()->put({"k", "before"}));
  std::filesystem::rename(scratch.path / "state", scratch.path / "aside");
  Store command(scratch.path / "state", {}, {});
  Records& fresh = *command.records().value();
  ASSERT_TRUE(server.records().value()->put({"k", "after"}));
  EXPECT_TRUE(fresh.get("k", "after").value());
}

}  // namespace
}  // namespace stet::store
