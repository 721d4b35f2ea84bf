#include "service/content/text.h"

#include "tests/support/fixtures.h"

namespace hindsight {
namespace {

using std::string_literals::operator""s;

TEST(Text, EachUnicodeFormOpensWithItsMarkAndUtf16WithoutOne) {
  for (const std::string& bytes :
       {"\xEF\xBB\xBF가,1"s, "\xFF\xFE\x00\xAC,\0\x31\0"s, "\xFE\xFF\xAC\x00\0,\0\x31"s,
        "\x00\xAC,\0\x31\0"s, "\xAC\x00\0,\0\x31"s, "\xFF\xFE\0\0\x00\xAC\0\0,\0\0\0\x31\0\0\0"s,
        "\0\0\xFE\xFF\0\0\xAC\x00\0\0\0,\0\0\0\x31"s}) {
    EXPECT_EQ(Must(DecodeText(bytes)), "가,1") << testing::PrintToString(bytes);
  }
}

TEST(Text, AStartThatIsAlsoTheMarkOfUtf7IsPlainText) {
  EXPECT_EQ(Must(DecodeText("+/v8token")), "+/v8token");
}

// Windows' code page has this syllable, and IBM's of the same number does not.
TEST(Text, Cp949IsTheOneThatExcelWrites) { EXPECT_EQ(Must(DecodeText("\x8C\x63", "CP949")), "똠"); }

TEST(Text, NamesMatchInAnyCaseOfAnyScriptAndNoMoreLoosely) {
  EXPECT_EQ(LooseName("Base ÉCLAT Урон ẢNH"), LooseName("base_éclat_урон_ảnh"));
  EXPECT_EQ(LooseName("ΒΆΡΟΣ"), LooseName("Βάρος"));
  EXPECT_NE(LooseName("Maße"), LooseName("Masse"));
}

}  // namespace
}  // namespace hindsight
