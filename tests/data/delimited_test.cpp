#include "data/reading.hpp"

namespace moot::test {

TEST_CASE("every way of saving a table gives the same table") {
  const std::string table = "a|b|class / 1.5|1200|yes / -2|?|no / 0.25|7|yes";
  for (const char* form : {
           "a,b,class\n1.5,1200,yes\n-2,,no\n0.25,7,yes\n",
           "a,b,class\r\n1.5,1200,yes\r\n-2,?,no\r\n0.25,7,yes",
           "a,b,class\r1.5,1200,yes\r-2,NA,no\r0.25,7,yes\r",
           "a;b;class\n1,5;1.200;yes\n-2;NaN;no\n0,25;7;yes\n",
           "a;b;class\n1,5;1\u00a0200,0;yes\n\u22122;;no\n,25;7;yes\n",
           "a;b;class\n1.5;1'200;yes\n-2;;no\n0.25;7;yes\n",
           "a\tb\tclass\n1,5\t1200\tyes\n-2\t\tno\n0,25\t7\tyes\n",
           "a|b|class\n1.5|1,200|yes\n-2|null|no\n0.25|7|yes\n",
           "  a    b class\n 1.5 1200 yes \n-2\t<null>  no\n.25 +7 yes\n",
           "a b class\n1,5 1200 yes\n-2 ? no\n0,25 7 yes\n",
           "a, b , class \n 1.5, \"1,200\" , yes\n-2, , no\n25%, 7e0, yes\n",
           ("\"a\",\"b\",\"class\"\n\"1,5\",\"1200\",\"yes\"\n\"-2\",\"\",\"no\"\n\"0,25\",\"7\","
            "\"yes\"\n"),
           "a,b,class\n$1.50,\"$1,200\",yes\n($2),#N/A,no\n$0.25,$7,yes\n",
           "sep=;\na;b;class\n1.5;1200;yes\n-2;;no\n0.25;7;yes\n",
           "Results of May\n\na,b,class\n1.5,1200,yes\n-2,,no\n0.25,7,yes\n",
           "Results,,\n,,\na,b,class\n1.5,1200,yes\n-2,,no\n0.25,7,yes\n",
           "Results, May\nRows:,3,\na,b,class\n1.5,1200,yes\n-2,,no\n0.25,7,yes\n",
           "Size,,Outcome\na,b,class\n1.5,1200,yes\n-2,,no\n0.25,7,yes\n",
           "# one, \"two, three\n#four\na,b,class\n1.5,1200,yes\n# five\n-2,,no\n0.25,7,yes\n",
           "# a b class\n1.5 1200 yes\n-2 nan no\n0.25 7 yes\n",
           "\n\na,b,class,,\n1.5,1200,yes,,\n,,,,\n \n-2,,no,,\n0.25,7,yes,,\n,,,,\n",
           "a,b,class\n1.5,1200,yes,\n-2,,no,\n0.25,7,yes,\n",
           "a,b,class,\n1.5,1200,yes\n-2,,no\n0.25,7,yes\n",
           "a,b,class,\n1.5,1200,yes,\n-2,,no,check this\n0.25,7,yes,\n",
           ",a,b,class\n0,1.5,1200,yes\n1,-2,,no\n2,0.25,7,yes\n",
           "\"a\" \"b\" \"class\"\n\"1\" 1.5 1200 \"yes\"\n\"2\" -2 NA \"no\"\n\"3\" 0.25 7 yes\n",
           "a,b,class\nm,kg,\n1.5,1200,yes\n-2,,no\n0.25,7,yes\nTotal,1207,\n",
       }) {
    CAPTURE(std::string(form));
    CHECK(table_of(form) == table);
  }
}

TEST_CASE("quotes hold separators, line ends and quotes") {
  CHECK(table_of("\"a,\nb\",class\n\"x;\r\n\r\ny\",p\n\"5\"\" nail\",q\n5\" nail,q\n") ==
        "a,\nb|class / 'x;\n\ny'|p / '5\" nail'|q / '5\" nail'|q");
}

TEST_CASE("line numbers count titles, empty lines and lines inside quotes") {
  CHECK(said(refusal("Title\n\na,b,class\n1,\"x\n\ny\",p\n\n2,z,q\n3,z\n")) ==
        has("line 9: 2 cells"));
}

TEST_CASE("a damaged row is refused wherever it stands") {
  CHECK(said(refusal("a,b,class\n1,2\n3,4,q\n5,6,p\n")) == has("line 2: 2 cells"));
  CHECK(said(refusal("1,2\n3,4,q\n5,6,p\n")) == has("line 1: 2 cells"));
  CHECK(said(refusal("1\n3,4,q\n5,6,p\n")) == has("line 1: 1 cell"));
  CHECK(said(refusal("a,b,class\n3,4,q\n5,6,p\n1,2,5,p\n")) == has("line 4: 4 cells"));
  CHECK(said(refusal("a,b,class\n3,4,q\n5,\"6,p\n1,2,p\n")) == has("line 3: a quote"));
  CHECK(said(refusal("a,b,class\n3,\"4,q\n5,\"6,p\n1,2,p\n7,8,q\n")) == has("line 2: a quote"));
  CHECK(said(refusal("a,\"b,class\n3,4,q\n5,6,p\n")) == has("line 1: a quote"));
  CHECK(said(refusal("a,class\n1,\"p\n2,\"q\n", {.separator = ','})) == has("line 2: a quote"));
  CHECK(said(refusal("a,b,c,class\n3,4,q\n5,6,p\n")) == has("header on line 1 has 4"));
  CHECK(said(refusal("a,class\n3,4,q\n3,6,p\n3,7,p\n")) == has("header on line 1 has 2"));
}

TEST_CASE("without a header the features are numbered around the target") {
  CHECK(table_of("1,2,p\n3,4,q\n5,6,p\n") == "x1|x2|class / 1|2|p / 3|4|q / 5|6|p");
  CHECK(table_of("p,1,2\nq,3,4\n", {.target = "1"}) == "x1|x2|class / 1|2|p / 3|4|q");
  CHECK(table_of("1,5;2;p;\n3,5;4;q;\n") == "x1|x2|class / 1.5|2|p / 3.5|4|q");
  CHECK(table_of("?,,p\n3,4,q\n5,6,p\n") == "x1|x2|class / ?|?|p / 3|4|q / 5|6|p");
}

TEST_CASE("in a table of words the first row is data if its words come again") {
  const std::string rows = "red,big,p\nblue,big,q\nred,small,p\n";
  CHECK(read_text(rows).rows() == 3);
  CHECK(read_text("colour,size,kind\n" + rows).target == "kind");
}

TEST_CASE("numbers can name columns") {
  const auto row = [](int i) {
    return fmt::format("{}.5,{}.25,{}", i * 7 % 5, i % 3, label_of(i));
  };
  for (const char* header : {"0,1,2\n", "2019,2020,class\n", "weight,2020,class\n"}) {
    CHECK(read_text(lines(header, 12, row)).rows() == 12);
  }
  const auto all_numbers = [](int i) { return fmt::format("{}.5,{}.25,{}", i % 5, i % 3, i % 2); };
  CHECK(read_text(lines("0,1,2\n", 12, all_numbers)).rows() == 12);
}

TEST_CASE("a first row that could be either needs --header") {
  const std::string text =
      lines("10,20,r\n", 12, [](int i) { return fmt::format("{},{},{}", i % 5, i, label_of(i)); });
  CHECK(said(refusal(text)) == has("--header"));
  CHECK(said(refusal("0,1,2\n1,1,2\n0,2,1\n")) == has("--header"));
  CHECK(read_text(text, {.header = true}).rows() == 12);
  CHECK(read_text(text, {.header = false}).rows() == 13);
}

TEST_CASE("a number that could be either needs --decimal") {
  for (const char* text : {"a;class\n1.234;p\n12;q\n", "a\tclass\n1,234\tp\n12\tq\n"}) {
    CHECK(said(refusal(text)) == has("line 2"));
    CHECK(said(refusal(text)) == has("--decimal"));
  }
  CHECK(table_of("a;class\n1.234;p\n12;q\n", {.decimal = '.'}) == "a|class / 1.234|p / 12|q");
  CHECK(table_of("a;class\n1.234;p\n12;q\n", {.decimal = ','}) == "a|class / 1234|p / 12|q");
  CHECK(table_of("a;class\n1.234;p\n0.123;q\n") == "a|class / 1.234|p / 0.123|q");
}

TEST_CASE("a column keeps to one decimal mark") {
  CHECK(said(refusal("a;class\n1,5;p\n2,5;q\n3.5;p\n")) == has("line 4: '3.5'"));
  CHECK(table_of("a;b;class\n1,5;0.5;p\n2,5;1.500;q\n") == "a|b|class / 1.5|0.5|p / 2.5|1.5|q");
}

TEST_CASE("flags settle the separator and the start") {
  CHECK(table_of("a:class\n1:p\n2:q\n", {.separator = ':'}) == "a|class / 1|p / 2|q");
  CHECK(table_of("7,8\n\n1,p\n2,q\n", {.skip = 1}) == "x1|class / 1|p / 2|q");
  CHECK(said(refusal("a:class\n1:p\n2:q\n")) == has("--separator"));
}

TEST_CASE("repeated and absent names are made distinct") {
  CHECK(table_of("a,a,,a_2,class\n1,2,3,4,p\n5,6,7,8,q\n") ==
        "a|a_2_|column3|a_2|class / 1|2|3|4|p / 5|6|7|8|q");
}

TEST_CASE("a header that comes again is passed over") {
  CHECK(table_of("a,class\n1,p\na,class\n2,q\n") == "a|class / 1|p / 2|q");
}

TEST_CASE("a file with no rows says so") {
  for (const char* text : {"", "\n \n", "a,b,class\n", "# notes\n", ",,\n,,\n"}) {
    CHECK(said(refusal(text)) == has("no rows"));
  }
  CHECK(said(error_of([] { read_dataset("absent.csv"); })) == has("cannot read absent.csv"));
  CHECK(said(error_of([] { read_dataset("."); })) == has("folder"));
}

}  // namespace moot::test
