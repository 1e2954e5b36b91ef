#include "jobs/edit/chat/chat.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <thread>

#include "infra/config/config.h"
#include "infra/model/models.h"
#include "infra/store/store.h"
#include "infra/system/environment.h"
#include "infra/workspace/workspace.h"

namespace stet::edit {
namespace {

using testing::HasSubstr;

constexpr std::string_view kChatDocument = "# Cache\r\n\r\nRedis.\r\n\r\n# Queue\r\n\r\n- Redis";

class Chat : public testing::Test {
 protected:
  ~Chat() override { std::filesystem::remove_all(home); }

  Result<ChatReply> say(const std::string& message, const std::string& block = {}) {
    return chat(services, id, message, block, {});
  }

  std::filesystem::path home = std::filesystem::temp_directory_path() / ("stet-chat-" + random_hex(12));
  config::Config config;
  workspace::Workspace workspace = *workspace::Workspace::open(home.parent_path());
  store::Store store{home, "", [](const std::string& warning) { ADD_FAILURE() << warning; }};
  model::Models models{config, store};
  Services services{config, workspace, store, models};
  std::string id = create_session(services, std::string(kChatDocument))->id;
};

TEST_F(Chat, UndoTakesChangesBackOneAtATime) {
  const std::string first = say("Change Redis to Memcached in Cache")->document;
  EXPECT_THAT(say("Remove the Queue section")->response, HasSubstr("*(Design document has been updated)*"));
  EXPECT_FALSE(say("make it nicer")->updated);
  EXPECT_EQ(undo_in_session(services, id)->document, first);
  EXPECT_EQ(undo_in_session(services, id)->document, kChatDocument);
  EXPECT_EQ(undo_in_session(services, id).error().kind, ErrorKind::Refused);
  EXPECT_EQ(read_session(services, id)->history.size(), 3U);
}

TEST_F(Chat, ABlockActsAsOnly) {
  const auto reply = say("Change Redis to NATS", "Queue");
  EXPECT_EQ(reply->document, "# Cache\r\n\r\nRedis.\r\n\r\n# Queue\r\n\r\n- NATS");
  EXPECT_THAT(reply->response, HasSubstr("Replaced 1 of the 2 occurrences of \"Redis\".\n\nHeld back: 1 change"));
  EXPECT_EQ(say("Remove the Cache section", "Queue")->response,
            "Held back: 1 change outside what was asked for.\n\n*(Nothing was changed)*");
  EXPECT_EQ(say("Change Redis to NATS", "Nowhere").error().kind, ErrorKind::Usage);
}

TEST_F(Chat, NoUpdateIsLostWhenManyArriveAtOnce) {
  const auto item = [](int number) { return "- item " + std::to_string(number); };
  {
    std::vector<std::jthread> threads;
    threads.reserve(8);
    for (int i = 0; i < 8; ++i) {
      threads.emplace_back([&, i] {
        const auto reply = say("Add \"" + item(i) + "\" to the Queue section");
        EXPECT_TRUE(reply && reply->updated) << (reply ? reply->response : reply.error().message);
      });
    }
  }
  for (int i = 0; i < 8; ++i) EXPECT_THAT(read_session(services, id)->document, HasSubstr(item(i)));
  for (int i = 0; i < 8; ++i) ASSERT_TRUE(undo_in_session(services, id));
  EXPECT_EQ(read_session(services, id)->document, kChatDocument);
}

TEST_F(Chat, AnUnknownSessionIsNotCreated) {
  EXPECT_EQ(undo_in_session(services, "unknown").error().kind, ErrorKind::NotFound);
  EXPECT_EQ(read_session(services, "unknown").error().kind, ErrorKind::NotFound);
}

}  // namespace
}  // namespace stet::edit
