"""Reading a report's page without a browser."""

from html.parser import HTMLParser


class Page(HTMLParser):
    """Its text, table rows and tooltips, each by the heading that they stand under."""

    def __init__(self, markup):
        super().__init__()
        self.text, self.rows, self.tips = {"": ""}, {"": []}, {"": []}
        self.section, self.open_tag = "", None
        self.feed(markup)

    def handle_starttag(self, tag, _attributes):
        self.open_tag = tag
        if tag == "tr":
            self.rows[self.section].append([])
        elif tag in ("td", "th"):
            self.rows[self.section][-1].append("")

    def handle_endtag(self, _tag):
        self.open_tag = None

    def handle_data(self, data):
        if self.open_tag == "h2":
            self.section = data
            self.text[data], self.rows[data], self.tips[data] = "", [], []
        elif self.open_tag in ("td", "th"):
            self.rows[self.section][-1][-1] += data
        elif self.open_tag == "title":
            self.tips[self.section].append(data)
        elif self.open_tag not in ("style", "script"):
            self.text[self.section] += data + " "

    def table(self, section):
        """The rows under a heading, as dicts by the cells of the first."""
        header, *rows = self.rows[section] or [[]]
        return [dict(zip(header, row, strict=False)) for row in rows]
