"""What a person does in the console."""


def go(page, at):
    page.evaluate(
        """at => new Promise(shown => {
            addEventListener("page-shown", () => shown(), {once: true});
            location.hash === at ? shown() : location.hash = at;
        })""",
        at,
    )


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def follow(scope, name):
    scope.get_by_role("link", name=name, exact=True).click()


def answer_dialog(page, verb, **fields):
    dialog = page.get_by_role("dialog").last
    for name, value in fields.items():
        dialog.locator(f'[name="{name}"], [name="input.{name}"]').fill(value)
    press(dialog, verb)
