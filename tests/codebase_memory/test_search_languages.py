"""Text that the default model cannot read is matched by its wording."""

import pytest

from stilltrue.agent_tools.prompts import matches
from tests.codebase_memory.stores.support import contents

# Each: a phrase, a question about it, an unrelated request, the finding that has it, and others.
LANGUAGES = {
    "Chinese": (
        "连接超时",
        "连接超时怎么办",
        "请帮我把按钮颜色改成蓝色",
        "`sync_orders` 在 retry 三次之后会报 连接超时 需要检查 proxy 的配置",
        ["缓存每晚清空", "订单编号唯一", "密码每月更换", "图片自动压缩"],
    ),
    "Japanese": (
        "有効期限",
        "セッションの有効期限は何分",
        "ボタンの色を青に変えて",
        "セッションの有効期限は三十分で切れる",
        ["画像は自動で圧縮される", "注文番号は一意である", "メールは非同期に送る"],
    ),
    "Korean": (
        "시간 초과",
        "연결 시간 초과가 왜 발생하나요",
        "버튼 색상을 파란색으로 바꿔 주세요",
        "세 번 재시도하면 연결 시간 초과가 발생한다",
        ["캐시는 매일 밤 비워진다", "주문 번호는 고유하다", "이미지는 자동으로 압축된다"],
    ),
    "Russian": (
        "таймаут соединения",
        "почему соединение падает по таймауту",
        "сделай кнопку синей и круглой",
        "После трёх попыток возникает таймаут соединения",
        ["Кэш очищается каждую ночь", "Номер заказа уникален", "Письма уходят асинхронно"],
    ),
    "Hindi": (
        "समय सीमा",
        "कनेक्शन की समय सीमा कब समाप्त होती है",
        "बटन का रंग नीला कर दो",
        "तीन प्रयासों के बाद कनेक्शन की समय सीमा समाप्त होती है",
        ["कैश हर रात खाली होता है", "ऑर्डर संख्या अनोखी है", "चित्र अपने आप छोटे होते हैं"],
    ),
    "Thai": (
        "หมดเวลา",
        "ทำไมการเชื่อมต่อหมดเวลา",
        "เปลี่ยนปุ่มเป็นสีน้ำเงิน",
        "การเชื่อมต่อหมดเวลาหลังลองสามครั้ง",
        ["ล้างแคชทุกคืน", "หมายเลขคำสั่งซื้อไม่ซ้ำ", "รูปภาพถูกบีบอัดอัตโนมัติ"],
    ),
    "Finnish": (
        "yhteys aikakatkaistaan",
        "miksi yhteys aikakatkaistaan yrityksen jälkeen",
        "vaihda painikkeen väri siniseksi",
        "Kolmen yrityksen jälkeen yhteys aikakatkaistaan",
        ["Välimuisti tyhjennetään joka yö", "Kuvat pakataan automaattisesti"],
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_wording_decides_what_is_relevant(memory, language):
    phrase, question, unrelated, wanted, others = LANGUAGES[language]
    memory.store_many({"content": text} for text in (*others, wanted))
    assert contents(memory.recall(phrase))[0] == wanted
    assert contents(matches(memory, question)) == [wanted]
    assert memory.recall(unrelated) == []
    assert [memory.similar(each["id"]) for each in memory.list_all()] == [[]] * (len(others) + 1)


def test_a_reworded_finding_is_similar(memory):
    texts = ("缓存每晚清空", "缓存每晚清空一次", "订单编号唯一")
    first, second, _ = (memory.store(text) for text in texts)
    assert [each["id"] for each in memory.similar(first)] == [second]


def test_the_english_in_a_query_still_matches_by_meaning(memory):
    wanted = "A login expires after thirty minutes."
    memory.store_many({"content": text} for text in (wanted, "图片自动压缩", "🚀🚀"))
    assert contents(memory.recall("为什么 session timeout")) == [wanted]
    assert memory.recall("🐛🐛") == []
