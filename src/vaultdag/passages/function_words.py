"""Words such as "the" and "para", for a vault with too little text to show that they are common.

A word that means something in another of these languages, as "die" and "son" do, is left out.
"""

_WORDS_BY_LANGUAGE = {
    "English": """
        a about after also an and are as at be because been before but by can could did do does
        for from had has have he her his how i if in into is it its not of on or our s she should
        so some t than that the their them then there these they this those to too was we were
        what when where which while who will with would you your
    """,
    "Portuguese": """
        à ao aos às até com como da das de dos e é ela ele eles em essa esse esta está estão este
        eu foi foram há isso isto já mais mas muito na não nas no nos num numa o os ou para pela
        pode por porque quando que são se sem ser seu seus sua suas também tem um uma
    """,
    "Spanish": """
        al con cuando del el ella ellos en es eso están esto fue la las le lo los más muy pero
        puede su sus también un una y ya
    """,
    "French": """
        au aux avec ce ces cette d dans des du elle est et été il ils je l les ne nous par pas qu
        qui sa ses sont sur une vous
    """,
    "German": """
        aber auch auf aus bei dass dem der ein eine einem einen einer er für ich im ist mit nach
        nicht oder sich sie sind und vom von werden wie wir wird zu zum zur
    """,
    "Italian": "che dei della delle di è gli nel nella non per più sono",
    "Chinese": """
        的 了 是 在 和 与 與 或 也 都 就 我 你 他 她 它 们 們 这 這 那 个 個 有 不 把 被 吗 嗎
    """,
    "Japanese": "の は が を に で と も へ て た し す ま る い な",
}
FUNCTION_WORDS = frozenset(word for words in _WORDS_BY_LANGUAGE.values() for word in words.split())
