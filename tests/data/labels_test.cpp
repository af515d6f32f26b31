#include "data/labels.hpp"

#include "data/reading.hpp"

namespace moot::test {

TEST_CASE("labels that are all numbers compare by value") {
  CHECK(sorted_classes({"10", "+1", "1.0", "-0", "2e0", "-1", "0.50", "01"}, LabelType::unknown) ==
        Strings{"-1", "0", "0.5", "1", "2", "10"});
  CHECK(find_class({"10", "1"}, "+1.0") == 1);
  CHECK(find_class({"1.0", "2.0"}, "2") == 1);
  CHECK(find_class({"10", "1"}, "3") == -1);
  CHECK(read_text("a;class\n0,5;1,0\n1,5;2,0\n2;1\n").classes == Strings{"1", "2"});
}

TEST_CASE("other labels are as written") {
  CHECK(sorted_classes({"hid", "hId", "10", "9", "9.0", "hid"}, LabelType::unknown) ==
        Strings{"10", "9", "9.0", "hId", "hid"});
  CHECK(find_class({"1", "a"}, "1.0") == 0);
  CHECK(find_class({"a"}, "A") == 0);
  CHECK(find_class({"ab", "Ab"}, "AB") == -1);
  CHECK(find_same_class({"a"}, "A") == -1);
}

TEST_CASE("codes too long for a double stay distinct") {
  const Strings codes = {"9007199254740992", "9007199254740993"};
  CHECK(sorted_classes(codes, LabelType::unknown) == codes);
  CHECK(find_class(codes, "+9007199254740993") == 1);
}

}  // namespace moot::test
